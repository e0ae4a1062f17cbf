# The reorder tracker's testbench. It uses only headers of the models, so it builds none of them.
file(GLOB bench_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cpp)
add_library(tracker_bench STATIC EXCLUDE_FROM_ALL ${bench_sources})
target_include_directories(tracker_bench PUBLIC ${PROJECT_SOURCE_DIR}/models ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(tracker_bench PUBLIC fmt::fmt PRIVATE CLI11::CLI11)
target_compile_options(tracker_bench PRIVATE -O1)
weft_warnings(tracker_bench)
weft_unity(tracker_bench)

# verilate() does not declare the headers that it rewrites.
set(tracker_design ${PROJECT_SOURCE_DIR}/models/weft/tracker/tracker_design.cpp)
set_source_files_properties(${tracker_design} PROPERTIES OBJECT_DEPENDS "${WEFT_TRACKER_SOURCES}")

# Makes <name>_testbench, for a library that has the class Vreorder_tracker.
function(weft_add_tracker_testbench name library window connections)
  add_executable(${name}_testbench ${tracker_design})
  target_link_libraries(${name}_testbench PRIVATE tracker_bench ${library})
  target_compile_definitions(${name}_testbench PRIVATE
    WEFT_TRACKER_WINDOW=${window} WEFT_TRACKER_CONNECTIONS=${connections})
endfunction()

# The same for a small tracker. The other arguments are weft_verilate_class's.
function(weft_add_small_tracker name window connections)
  weft_verilate_class(${name}_rtl Vreorder_tracker TOP reorder_tracker ${ARGN}
    PARAMETERS Window=${window} Connections=${connections})
  weft_add_tracker_testbench(${name} ${name}_rtl ${window} ${connections})
endfunction()

if(WEFT_TESTS)
  weft_add_tracker_testbench(tracker weft_tracker_rtl ${WEFT_TRACKER_WINDOW} ${WEFT_TRACKER_CONNECTIONS})
  weft_add_small_tracker(small_tracker 16 5 SOURCES ${WEFT_TRACKER_SOURCES})
  add_test(NAME testbench.tracker COMMAND tracker_testbench)
  add_test(NAME testbench.small_tracker COMMAND small_tracker_testbench)
  add_test(NAME testbench.tracker_misses_bins COMMAND small_tracker_testbench --cycles 9 --max-cycles 9)
  set_tests_properties(testbench.tracker_misses_bins PROPERTIES PASS_REGULAR_EXPRESSION "FAILED coverage")
  add_test(NAME formal.TrackerAnswersAsSpecified
    COMMAND ${PROJECT_SOURCE_DIR}/scripts/rtl-formal --block tracker)
  set_tests_properties(formal.TrackerAnswersAsSpecified PROPERTIES TIMEOUT 600)
endif()

option(WEFT_TRACKER_COVERAGE "Build covered_tracker_testbench, for scripts/rtl-coverage" OFF)
if(WEFT_TRACKER_COVERAGE)
  weft_add_small_tracker(covered_tracker 16 4 SOURCES ${WEFT_TRACKER_SOURCES}
    VERILATOR_ARGS --coverage-line --coverage-toggle --coverage-max-width 2048)
  target_compile_definitions(covered_tracker_testbench PRIVATE VM_COVERAGE=1)
endif()

set(WEFT_TRACKER_MUTANTS "" CACHE PATH "Build mutated_tracker_testbench from the RTL in this folder")
if(WEFT_TRACKER_MUTANTS)
  file(STRINGS ${WEFT_TRACKER_MUTANTS}/sources.f mutated_sources)
  list(TRANSFORM mutated_sources PREPEND ${WEFT_TRACKER_MUTANTS}/)
  weft_add_small_tracker(mutated_tracker 32 5 SOURCES ${mutated_sources}
    VERILATOR_ARGS -Wno-fatal -Wno-lint -Wno-style)
endif()
