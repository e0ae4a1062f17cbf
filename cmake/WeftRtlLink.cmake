include_guard(GLOBAL)

# weft_add_rtl_link(<name> TOP <module> SOURCES <file>... WIDTH <bytes> [LATENCY <cycles>]
#                   [INPUT <prefix>] [OUTPUT <prefix>] [CLOCK <port>] [RESET <port> | RESET_N <port>]
#                   [PARAMETERS <name>=<value>...] [KEYS <key>:<bits>=<default>...]
#                   [VERILATOR_ARGS <argument>...] [PROGRAM <target>])
#
# Makes the program <name>_weft, which can put a module with an AXI4-Stream input and output on a
# scenario's links; see docs/guide/rtl-on-a-link.md. With PROGRAM, it adds the module to that
# program instead. The scenario key <name>.<key> is held on the input <key>_i.
function(weft_add_rtl_link name)
  cmake_parse_arguments(PARSE_ARGV 1 arg ""
    "TOP;WIDTH;LATENCY;INPUT;OUTPUT;CLOCK;RESET;RESET_N;PROGRAM"
    "SOURCES;PARAMETERS;KEYS;VERILATOR_ARGS")
  set(call "weft_add_rtl_link(${name})")
  foreach(default LATENCY=0 INPUT=s_axis_ OUTPUT=m_axis_)
    string(REGEX MATCH "(.*)=(.*)" default ${default})
    if(NOT DEFINED arg_${CMAKE_MATCH_1})
      set(arg_${CMAKE_MATCH_1} ${CMAKE_MATCH_2})
    endif()
  endforeach()
  weft_check_rtl_link_arguments()

  set(straps "")
  set(assignments "")
  foreach(key IN LISTS arg_KEYS)
    if(NOT key MATCHES "^([a-z][a-z0-9_]*):([1-9]|[1-5][0-9]|6[0-4])=(0|[1-9][0-9]*)$")
      message(FATAL_ERROR "${call}: a key is name:bits=default, not '${key}'")
    endif()
    string(APPEND straps "{\"${CMAKE_MATCH_1}\", ${CMAKE_MATCH_2}, ${CMAKE_MATCH_3}U}, ")
    string(APPEND assignments "    top.${CMAKE_MATCH_1}_i = (next++)->value;\n")
  endforeach()

  # The compiler takes the first of these names that the module has.
  set(clocks clk aclk clk_i clock axis_aclk ap_clk)
  set(high_resets rst reset areset rst_i)
  set(low_resets rst_n rst_ni rstn resetn reset_n aresetn axis_aresetn ap_rst_n)
  if(arg_CLOCK)
    set(clocks ${arg_CLOCK})
  endif()
  if(arg_RESET OR arg_RESET_N)
    set(high_resets ${arg_RESET})
    set(low_resets ${arg_RESET_N})
  endif()
  list(TRANSFORM clocks REPLACE ".+" "WEFT_TRY_PORT(\\0, &top.\\0)")
  list(TRANSFORM high_resets REPLACE ".+" "WEFT_TRY_PORT(\\0, std::pair(&top.\\0, true))")
  list(TRANSFORM low_resets REPLACE ".+" "WEFT_TRY_PORT(\\0, std::pair(&top.\\0, false))")
  string(JOIN "\n  " find_clock ${clocks})
  string(JOIN "\n  " find_reset ${high_resets} ${low_resets})

  # A class writes one format of waveform, so there are two.
  math(EXPR widest "16 * ${arg_WIDTH} + 256")
  set(module TOP ${arg_TOP} SOURCES ${arg_SOURCES} TRACE_BITS ${widest}
    PARAMETERS ${arg_PARAMETERS} VERILATOR_ARGS --assert ${arg_VERILATOR_ARGS})
  weft_verilate_class(${name}_rtl V${name}_link ${module})
  weft_verilate_class(${name}_rtl V${name}_link_vcd VCD ${module})
  weft_compile_classes_together(${name}_rtl)

  set(generated ${CMAKE_CURRENT_BINARY_DIR}/${name}_sources)
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/link_design.cpp.in ${generated}/design.cpp @ONLY)
  # Nothing refers to the design, which adds itself, so it cannot be in a static library.
  add_library(${name}_design OBJECT ${generated}/design.cpp)
  target_compile_options(${name}_design PRIVATE -w)
  target_link_libraries(${name}_design PUBLIC ${name}_rtl weft::axis)
  # verilate() does not declare the headers that it rewrites.
  list(TRANSFORM arg_SOURCES PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/ REGEX "^[^/]")
  set_source_files_properties(${generated}/design.cpp PROPERTIES OBJECT_DEPENDS "${arg_SOURCES}")
  add_dependencies(${name}_design ${name}_rtl)

  if(NOT arg_PROGRAM)
    set(arg_PROGRAM ${name}_weft)
    configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/link_weft.cpp.in ${generated}/weft.cpp @ONLY)
    add_executable(${arg_PROGRAM} ${generated}/weft.cpp)
    target_link_libraries(${arg_PROGRAM} PRIVATE weft::platforms)
  endif()
  target_link_libraries(${arg_PROGRAM} PRIVATE ${name}_design)
endfunction()

# A small module's files take longer to read Verilator's headers than to compile.
function(weft_compile_classes_together library)
  get_target_property(sources ${library} SOURCES)
  set_property(SOURCE ${sources} PROPERTY COMPILE_FLAGS)
  target_compile_options(${library} PRIVATE -O1)
  set_target_properties(${library} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  # Newer Verilators refuse two classes in one unit.
  list(FILTER sources INCLUDE REGEX "\\.cpp$")
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder STEM class)
    set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${class})
  endforeach()
endfunction()

# Reads its caller's variables.
function(weft_check_rtl_link_arguments)
  string(TOLOWER "${name}" lower_name)
  if(NOT name MATCHES "^[A-Za-z][A-Za-z0-9_]*$" OR lower_name MATCHES "^(none|weft)$")
    message(FATAL_ERROR "${call}: the name must be an identifier, and not none or weft")
  endif()
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "${call}: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  foreach(keyword TOP SOURCES WIDTH)
    if(NOT DEFINED arg_${keyword})
      message(FATAL_ERROR "${call}: ${keyword} is missing")
    endif()
  endforeach()
  if(NOT arg_WIDTH MATCHES "^[1-9][0-9]*$" OR arg_WIDTH GREATER 4096)
    message(FATAL_ERROR "${call}: WIDTH takes 1 to 4096 bytes, not '${arg_WIDTH}'")
  endif()
  if(NOT arg_LATENCY MATCHES "^(0|[1-9][0-9]*)$" OR arg_LATENCY GREATER 100000000)
    message(FATAL_ERROR "${call}: LATENCY takes 0 to 100000000 cycles, not '${arg_LATENCY}'")
  endif()
  foreach(keyword INPUT OUTPUT CLOCK RESET RESET_N)
    if(DEFINED arg_${keyword} AND NOT arg_${keyword} MATCHES "^[A-Za-z_][A-Za-z0-9_]*$")
      message(FATAL_ERROR "${call}: ${keyword} takes an identifier, not '${arg_${keyword}}'")
    endif()
  endforeach()
  if(arg_RESET AND arg_RESET_N)
    message(FATAL_ERROR "${call}: give RESET or RESET_N, not both")
  endif()
  if(arg_PROGRAM AND NOT TARGET ${arg_PROGRAM})
    message(FATAL_ERROR "${call}: PROGRAM must be a target that exists, not '${arg_PROGRAM}'")
  endif()
endfunction()
