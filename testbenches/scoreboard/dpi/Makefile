# make -f THIS_FILE [SEED=n] [BUG=1] builds the testbench in the current folder, and runs it.
HERE := $(abspath $(dir $(lastword $(MAKEFILE_LIST))))
include $(HERE)/../weft.mk

SOURCES := $(DESIGN) $(abspath $(call weft,--variable=dpi_package)) \
  $(HERE)/reduce_scoreboard.sv $(HERE)/reduce_tb.sv

.PHONY: run clean
run: obj_dir/Vreduce_tb
	$< +verilator+seed+$(SEED) +plant_bug=$(BUG)

# The run is short, so optimising would cost more time than it saves.
obj_dir/Vreduce_tb: $(SOURCES)
	verilator --binary --top-module reduce_tb $(SOURCES) $(VERILATOR_ARGS) \
	  -LDFLAGS "$(call weft,--libs)" -MAKEFLAGS "-s OPT_FAST=-O0 OPT_GLOBAL=-O0 VM_PARALLEL_BUILDS=0"

clean:
	$(RM) -r obj_dir
