find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(weft_test_support OBJECT ${support_sources})
target_include_directories(weft_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(weft_test_support PUBLIC weft_core GTest::gmock)
target_compile_definitions(weft_test_support PRIVATE WEFT_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
weft_warnings(weft_test_support)

# weft_test(<folder> <library>...) builds a folder and its subfolders as the program <folder>_test.
# CTest runs each case in its own process, because SystemC elaborates only once.
function(weft_test folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${folder}_test ${sources})
  target_link_libraries(${folder}_test PRIVATE weft_test_support ${ARGN})
  target_compile_options(${folder}_test PRIVATE -O1)  # halves the time to compile test bodies
  weft_warnings(${folder}_test)
  weft_unity(${folder}_test)
  gtest_discover_tests(${folder}_test TEST_PREFIX ${folder}. DISCOVERY_MODE PRE_TEST
    NO_PRETTY_VALUES PROPERTIES TIMEOUT 600)
endfunction()

weft_test(core weft_core)
weft_test(packet weft_packet)
weft_test(link weft_switch)
weft_test(congestion weft_congestion)
weft_test(transport weft_transport)
weft_test(switch weft_switch)
weft_test(traffic weft_traffic)
weft_test(nic weft_host)
weft_test(adapter weft_host weft_tracker)
weft_test(host weft_host)
weft_test(input weft_input)
weft_test(topology weft_topology)
weft_test(reduce weft_reduce mpfr)
weft_test(cosim weft_cosim)
weft_test(testbench weft_testbench sliced_rtl)
weft_test(workload weft_workload)
weft_test(readers weft_readers weft_reduce)
target_include_directories(readers_test SYSTEM PRIVATE ${WEFT_PROTOZERO_INCLUDE})
weft_test(plan weft_plan)
weft_test(fuzz weft_plan)
weft_test(results weft_results)
weft_test(cycle weft_cycle)
weft_test(report weft_report)
target_include_directories(report_test SYSTEM PRIVATE ${WEFT_PROTOZERO_INCLUDE})
weft_test(search weft_search)
weft_test(end_to_end weft_packet Boost::json)
add_dependencies(end_to_end_test weft own-platform own-policies own-fabric last-byte sharp-sum verbs_programs)
target_compile_definitions(end_to_end_test PRIVATE WEFT_PROGRAM="$<TARGET_FILE:weft>"
  OWN_PLATFORM_PROGRAM="$<TARGET_FILE:own-platform>" OWN_POLICIES_PROGRAM="$<TARGET_FILE:own-policies>"
  OWN_FABRIC_PROGRAM="$<TARGET_FILE:own-fabric>"
  SHARP_SUM_PROGRAM="$<TARGET_FILE:sharp-sum>"
  LAST_BYTE_PROGRAM="$<TARGET_FILE:last-byte>" VERBS_PROGRAMS="$<TARGET_FILE_DIR:verbs_checks>"
  WEFT_HAS_MPI=$<BOOL:${WEFT_MPI}> WEFT_IS_SANITIZED=$<BOOL:${WEFT_SANITIZE}>)

add_subdirectory(verbs)
add_subdirectory(reference)

add_test(NAME pages.in_chromium COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/pages/check_pages.py $<TARGET_FILE:weft>)
set_tests_properties(pages.in_chromium PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 COST 100)
add_test(NAME layers.upward_include_fails COMMAND ${CMAKE_COMMAND} -DLAYER=core -DVISIBLE=core
  -DFILES=${PROJECT_SOURCE_DIR}/models/weft/nic/nic.h -P ${PROJECT_SOURCE_DIR}/cmake/WeftCheckIncludes.cmake)
set_tests_properties(layers.upward_include_fails PROPERTIES PASS_REGULAR_EXPRESSION "does[ \n]+not[ \n]+link[ \n]+nic")
add_test(NAME tutorials.checker COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/tutorials/checker_test.py)
add_test(NAME tutorials.commands COMMAND ${PROJECT_SOURCE_DIR}/scripts/check-tutorials ${PROJECT_BINARY_DIR})
set_tests_properties(tutorials.commands PROPERTIES TIMEOUT 1200 COST 500)
add_test(NAME python.package
  COMMAND /usr/bin/python3 ${CMAKE_CURRENT_SOURCE_DIR}/python/check_package.py $<TARGET_FILE:weft>)
add_test(NAME registers.up_to_date COMMAND ${PROJECT_SOURCE_DIR}/scripts/registers --check)
add_test(NAME systems.up_to_date COMMAND ${PROJECT_SOURCE_DIR}/scripts/systems --check)
add_test(NAME studies.resolve COMMAND ${PROJECT_SOURCE_DIR}/scripts/study --check --weft $<TARGET_FILE:weft>)
add_test(NAME package.examples
  COMMAND ${PROJECT_SOURCE_DIR}/scripts/check-package ${PROJECT_BINARY_DIR}
    -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG=-O0
    "-DCMAKE_EXE_LINKER_FLAGS=${CMAKE_EXE_LINKER_FLAGS} $<$<BOOL:${WEFT_SANITIZE}>:-fsanitize=address,undefined>")
set_tests_properties(package.examples PROPERTIES TIMEOUT 1500 COST 1000)
