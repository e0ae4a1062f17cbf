add_subdirectory(example)

add_executable(check_vectors)
target_compile_options(check_vectors PRIVATE -w)
target_link_libraries(check_vectors PUBLIC weft_verilated)
weft_verilate_class(check_vectors Vcheck_vectors TOP check_vectors
  SOURCES ${CMAKE_CURRENT_LIST_DIR}/check_vectors.sv VERILATOR_ARGS --main)

# tests/end_to_end runs these programs.
foreach(program example_testbench example_weft buggy_testbench buggy_weft parallel_testbench
    parallel_weft rtl_testbench check_vectors)
  string(TOUPPER ${program} macro)
  add_dependencies(end_to_end_test ${program})
  target_compile_definitions(end_to_end_test PRIVATE WEFT_${macro}="$<TARGET_FILE:${program}>")
endforeach()
