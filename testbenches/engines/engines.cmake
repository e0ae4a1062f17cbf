# The configurations of Weft's own RTL that the testbench runs on.

# The stages and exit that a fabric uses, at full width.
add_executable(rtl_testbench ${CMAKE_CURRENT_LIST_DIR}/built_in_main.cpp)
target_link_libraries(rtl_testbench PRIVATE weft_testbench weft_program_entry)
weft_warnings(rtl_testbench)

# An engine as one module. These are for the testbench only, so no fabric program is built.
function(weft_add_bench_engine name)
  weft_add_rtl_engine(${name} ${ARGN})
  set_target_properties(${name}_weft PROPERTIES EXCLUDE_FROM_ALL ON)
endfunction()

if(WEFT_TESTS)
  # In slices as synthesis sees it; with every parameter at its least; deep, and without most types;
  # and the stage whose partial results are FP32.
  weft_add_bench_engine(sliced TOP reduce_shared_engine SOURCES ${WEFT_RTL_SOURCES}
    CHILDREN 3 WIDTH 16 DEPTH 2 SLOTS 3 SLOT_BYTES 32 TREES 3)
  weft_add_bench_engine(least TOP reduce_engine SOURCES ${WEFT_RTL_SOURCES}
    CHILDREN 1 WIDTH 8 DEPTH 1 SLOTS 1 SLOT_BYTES 8)
  weft_add_bench_engine(deep TOP reduce_shared_engine SOURCES ${WEFT_RTL_SOURCES}
    CHILDREN 3 WIDTH 8 DEPTH 7 SLOTS 2 SLOT_BYTES 16 TREES 2 TYPES fp32 bf16 fp8e4m3 fp8e5m2)
  weft_add_bench_engine(stage TOP reduce_stage SOURCES ${WEFT_RTL_SOURCES}
    WIDTH 8 DEPTH 3 SLOTS 2 SLOT_BYTES 16)
  foreach(design sliced least deep stage)
    add_test(NAME testbench.${design} COMMAND ${design}_testbench)
  endforeach()
  add_test(NAME testbench.full_width COMMAND rtl_testbench --children 4,8 --cycles 10000)
else()
  set_target_properties(rtl_testbench PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

# For scripts/rtl-coverage. It is small and unoptimised, because each bit of each signal costs code.
# The third child is the first to be given a sum.
option(WEFT_RTL_COVERAGE "Build covered_testbench, which counts the RTL's lines and toggles" OFF)
if(WEFT_RTL_COVERAGE)
  weft_add_bench_engine(covered TOP reduce_shared_engine SOURCES ${WEFT_RTL_SOURCES}
    CHILDREN 3 WIDTH 8 DEPTH 2 SLOTS 3 SLOT_BYTES 16 TREES 3
    VERILATOR_ARGS --coverage-line --coverage-toggle --coverage-max-width 2048)
  get_target_property(covered_sources covered_rtl SOURCES)
  set_source_files_properties(${covered_sources} PROPERTIES COMPILE_OPTIONS -O0)
endif()

# For scripts/rtl-mutants. Everything that the RTL loops over comes at least twice in some design,
# and one child alone shows what combining would hide.
set(WEFT_RTL_MUTANTS "" CACHE PATH "Build mutated_testbench from the rewritten RTL in this folder")
function(weft_add_mutated_engines)
  file(STRINGS ${WEFT_RTL_MUTANTS}/sources.f WEFT_RTL_SOURCES)
  list(TRANSFORM WEFT_RTL_SOURCES PREPEND ${WEFT_RTL_MUTANTS}/)
  set(mutated VERILATOR_ARGS -Wno-fatal -Wno-lint -Wno-style SOURCES ${WEFT_RTL_SOURCES})
  set(WEFT_MUTATED_RTL ${mutated} PARENT_SCOPE)
  weft_add_bench_engine(mutated TOP reduce_shared_engine ${mutated}
    CHILDREN 3 WIDTH 16 DEPTH 3 SLOTS 3 SLOT_BYTES 32 TREES 3 PARAMETERS SliceBytes=16)
  weft_add_bench_engine(mutated_child TOP reduce_shared_engine ${mutated}
    CHILDREN 1 WIDTH 8 DEPTH 2 SLOTS 2 SLOT_BYTES 8 TREES 4)
  # The blocks for one tree.
  weft_add_bench_engine(mutated_stage TOP reduce_stage ${mutated}
    WIDTH 16 DEPTH 4 SLOTS 2 SLOT_BYTES 32 PARAMETERS SliceBytes=16)
  weft_add_bench_engine(mutated_engine TOP reduce_engine ${mutated}
    CHILDREN 1 WIDTH 16 DEPTH 1 SLOTS 1 SLOT_BYTES 16 TYPES fp64 fp32 bf16 fp8e5m2 uint8)
  weft_add_bench_engine(mutated_example TOP example_engine
    ${mutated} example/example_stage.sv example/example_engine.sv CHILDREN 2 WIDTH 8 DEPTH 4 SLOTS 1)
  foreach(library mutated mutated_child mutated_stage mutated_engine mutated_example)
    get_target_property(sources ${library}_rtl SOURCES)
    set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS -O1)
  endforeach()
endfunction()
if(WEFT_RTL_MUTANTS)
  weft_add_mutated_engines()
endif()
