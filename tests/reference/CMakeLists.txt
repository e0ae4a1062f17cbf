set(scoreboards ${PROJECT_SOURCE_DIR}/testbenches/scoreboard)

# Apart from the program, because CMake cannot rerun until all that a Verilated target links is built.
add_library(dpi_test_rtl OBJECT)
target_compile_options(dpi_test_rtl PRIVATE -w)
target_link_libraries(dpi_test_rtl PUBLIC weft_verilated)
weft_verilate_class(dpi_test_rtl Vdpi_test TOP dpi_test VERILATOR_ARGS --main
  SOURCES ${PROJECT_SOURCE_DIR}/rtl/reduce/reduce_pkg.sv
    ${PROJECT_SOURCE_DIR}/models/weft/reference/weft_reference_pkg.sv
    ${scoreboards}/dpi/reduce_scoreboard.sv ${CMAKE_CURRENT_SOURCE_DIR}/dpi_test.sv)
get_target_property(generated dpi_test_rtl SOURCES)
set_source_files_properties(${generated} PROPERTIES COMPILE_OPTIONS -O0)
add_executable(dpi_test)
target_link_libraries(dpi_test PRIVATE dpi_test_rtl weft_reference)

add_test(NAME reference.interfaces COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/reference_test.py)
set_property(TEST reference.interfaces PROPERTY ENVIRONMENT DPI_TEST=$<TARGET_FILE:dpi_test>
  PYTHONPATH=$<TARGET_FILE_DIR:weft_reference>:${scoreboards}/cocotb)
