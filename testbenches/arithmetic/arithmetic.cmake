find_package(GTest REQUIRED)
include(GoogleTest)

function(weft_verilate_arithmetic)
  include(${PROJECT_SOURCE_DIR}/rtl/rtl.cmake)
  set(sources ${WEFT_RTL_SOURCES} ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/reduce_arithmetic.sv)
  weft_verilate_class(weft_rtl_arithmetic Vothers TOP reduce_arithmetic SOURCES ${sources}
    VERILATOR_ARGS -DWEFT_WIDE_SLICES)
  weft_verilate_class(weft_rtl_arithmetic Vhalves TOP reduce_arithmetic SOURCES ${sources}
    PARAMETERS Halves=1'b1 VERILATOR_ARGS -DWEFT_WIDE_SLICES)
  # Only a sweep gives the exit accumulators that no sum of Weft's reaches, so it meets mutants too.
  set(exit SOURCES ${WEFT_RTL_SOURCES})
  if(WEFT_RTL_MUTANTS)
    set(exit ${WEFT_MUTATED_RTL})
  endif()
  weft_verilate_class(weft_rtl_arithmetic Vnarrow TOP reduce_narrow ${exit}
    PARAMETERS Bytes=512 Fp32Partials=1'b1)
  # verilate() does not declare the headers that it rewrites.
  set_source_files_properties(arithmetic/rtl_datapath.cpp PROPERTIES OBJECT_DEPENDS "${sources}")
endfunction()
weft_verilate_arithmetic()

add_library(weft_sweeps STATIC ${PROJECT_SOURCE_DIR}/tests/reduce/oracle.cpp
  arithmetic/comparison.cpp arithmetic/model_datapath.cpp arithmetic/rtl_datapath.cpp
  arithmetic/directed_sweep.cpp arithmetic/narrowing_sweep.cpp arithmetic/pair_sweep.cpp)
target_include_directories(weft_sweeps PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(weft_sweeps PUBLIC weft_reduce PRIVATE weft_rtl_arithmetic mpfr)
weft_warnings(weft_sweeps)

add_executable(rtl_sweep arithmetic/main.cpp)
target_link_libraries(rtl_sweep PRIVATE weft_sweeps CLI11::CLI11 weft_program_entry)
target_compile_options(rtl_sweep PRIVATE -O0)  # CLI11 is slow to optimise, and no loop is here
weft_warnings(rtl_sweep)

add_executable(sweeps_test arithmetic/sweeps_test.cpp)
target_link_libraries(sweeps_test PRIVATE weft_sweeps weft_test_support)
target_compile_options(sweeps_test PRIVATE -O1)
weft_warnings(sweeps_test)
gtest_discover_tests(sweeps_test TEST_PREFIX arithmetic. DISCOVERY_MODE PRE_TEST)
