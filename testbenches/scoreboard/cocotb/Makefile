# make -f THIS_FILE [SEED=n] [BUG=1] builds the design in the current folder, and runs the test.
HERE := $(abspath $(dir $(lastword $(MAKEFILE_LIST))))
include $(HERE)/../weft.mk

ifeq ($(shell command -v cocotb-config),)
  $(error This needs cocotb 2, and Verilator 5.036 or later, on PATH; conda-forge has both)
endif

SIM ?= verilator
VERILOG_SOURCES := $(DESIGN)
COCOTB_TOPLEVEL := buggy_engine
COCOTB_TEST_MODULES := test_reduce
COCOTB_PLUSARGS += +plant_bug=$(BUG)
export COCOTB_RANDOM_SEED := $(SEED)
export PYTHONPATH := $(HERE):$(call weft,--variable=pythondir):$(PYTHONPATH)

# The run is short, so optimising would cost more time than it saves.
BUILD_ARGS += -s OPT_FAST=-O0 OPT_GLOBAL=-O0 VM_PARALLEL_BUILDS=0

include $(shell cocotb-config --makefiles)/Makefile.sim
