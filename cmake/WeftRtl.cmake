include_guard(GLOBAL)

# weft_add_rtl_engine(<name> TOP <module> SOURCES <file>... WIDTH <bytes> SLOTS <n> [DEPTH <cycles>]
#                     [CHILDREN <fan-in>...] [TREES <n>] [TYPES <type>...] [SLOT_BYTES <bytes>] [FIXED]
#                     [PARAMETERS <name>=<value>...] [KEYS <key>:<bits>=<default>...]
#                     [VERILATOR_ARGS <argument>...])
#
# Makes the programs <name>_testbench and <name>_weft; see docs/reference/rtl-tools.md. With CHILDREN,
# the module has the ports of reduce_engine; without, those of reduce_stage. The figures are passed to
# it as the parameters Children, Width, Depth, Slots, Trees, Types and SlotBytes, unless it is FIXED.
# The scenario key <name>.<key> is held on its input <key>_i.
function(weft_add_rtl_engine name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "FIXED" "TOP;WIDTH;DEPTH;SLOTS;SLOT_BYTES;TREES"
    "SOURCES;CHILDREN;TYPES;PARAMETERS;KEYS;VERILATOR_ARGS")
  weft_check_rtl_engine_arguments()
  weft_rtl_type_mask(types "${arg_TYPES}")
  set(parameters Width=${arg_WIDTH} Depth=${arg_DEPTH} Slots=${arg_SLOTS}
    SlotBytes=${arg_SLOT_BYTES} Trees=${arg_TREES})
  list(FILTER parameters EXCLUDE REGEX "=$")
  if(arg_TYPES)
    list(APPEND parameters "Types=14'd${types}")
  endif()
  if(arg_FIXED)
    set(parameters "")
  endif()
  list(APPEND parameters ${arg_PARAMETERS})
  foreach(default DEPTH=0 SLOT_BYTES=4096 TREES=1)
    string(REPLACE "=" ";" default arg_${default})
    list(GET default 0 argument)
    if(NOT DEFINED ${argument})
      set(${default})
    endif()
  endforeach()
  set(module TOP ${arg_TOP} SOURCES ${arg_SOURCES} VERILATOR_ARGS ${arg_VERILATOR_ARGS})

  set(straps "")
  set(assignments "")
  foreach(key IN LISTS arg_KEYS)
    if(NOT key MATCHES "^([a-z][a-z0-9_]*):([1-9]|[1-5][0-9]|6[0-4])=(0|[1-9][0-9]*)$")
      message(FATAL_ERROR "weft_add_rtl_engine(${name}): a key is name:bits=default, not '${key}'")
    endif()
    string(APPEND straps "{\"${CMAKE_MATCH_1}\", ${CMAKE_MATCH_2}, ${CMAKE_MATCH_3}U}, ")
    string(APPEND assignments "    top.${CMAKE_MATCH_1}_i = (next++)->value;\n")
  endforeach()

  set(generated ${CMAKE_CURRENT_BINARY_DIR}/${name}_sources)
  weft_add_rtl_design(${name} "")
  # Only <name>_weft writes waveforms, so only it builds the copy that writes VCD.
  weft_add_rtl_design(${name}_vcd VCD)
  set_target_properties(${name}_vcd_rtl PROPERTIES EXCLUDE_FROM_ALL ON)

  foreach(program testbench weft)
    configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/rtl_${program}.cpp.in
      ${generated}/${program}.cpp @ONLY)
    add_executable(${name}_${program} ${generated}/${program}.cpp)
  endforeach()
  target_link_libraries(${name}_testbench PRIVATE ${name}_rtl weft::testbench weft::program_entry)
  target_link_libraries(${name}_weft PRIVATE ${name}_vcd_rtl ${name}_rtl weft::platforms)
endfunction()

# Makes the library <design>_rtl, with design_of_<design>(). Reads its caller's variables.
function(weft_add_rtl_design design format)
  set(includes "")
  set(steps "")
  foreach(children IN LISTS arg_CHILDREN)
    set(class V${design}_${children})
    set(fan_in "")
    if(NOT arg_FIXED)
      set(fan_in Children=${children})
    endif()
    math(EXPR widest "8 * ${arg_WIDTH} * (4 + ${children})")
    weft_verilate_class(${design}_rtl ${class} ${module}
      ${format} TRACE_BITS ${widest} PARAMETERS ${fan_in} ${parameters})
    string(APPEND includes "#include <${class}.h>\n")
    string(APPEND steps
      "  design = with_fan_in<${class}, ${children}, ${arg_WIDTH}, ${arg_TREES}>(design, strap);\n")
  endforeach()
  if(NOT arg_CHILDREN)
    math(EXPR widest "32 * ${arg_WIDTH}")
    set(lenience ${arg_VERILATOR_ARGS})
    list(FILTER lenience INCLUDE REGEX "^-Wno-")
    weft_verilate_class(${design}_rtl V${design}_stage ${module}
      ${format} TRACE_BITS ${widest} PARAMETERS ${parameters})
    weft_verilate_class(${design}_rtl V${design}_exit TOP reduce_exit SOURCES ${WEFT_RTL_SOURCES}
      ${format} TRACE_BITS ${widest} PARAMETERS Width=${arg_WIDTH} SliceBytes=${arg_WIDTH}
      VERILATOR_ARGS ${lenience})
    set(includes "#include <V${design}_exit.h>\n#include <V${design}_stage.h>\n")
    set(steps "  design = with_stages<V${design}_stage, V${design}_exit>(design, strap);\n")
  endif()

  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/rtl_design.cpp.in
    ${generated}/${design}_design.cpp @ONLY)
  target_sources(${design}_rtl PRIVATE ${generated}/${design}_design.cpp)
  target_link_libraries(${design}_rtl PUBLIC weft::cosim)
  # verilate() does not declare the headers that it rewrites.
  list(TRANSFORM arg_SOURCES PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/ REGEX "^[^/]")
  set_source_files_properties(${generated}/${design}_design.cpp
    PROPERTIES OBJECT_DEPENDS "${arg_SOURCES}")
endfunction()

# A bit for each type's code; all of them if there are no names.
function(weft_rtl_type_mask result names)
  set(known fp64 fp32 fp16 bf16 fp8e4m3 fp8e5m2 int8 int16 int32 int64 uint8 uint16 uint32 uint64)
  if(NOT names)
    set(names ${known})
  endif()
  set(mask 0)
  foreach(type IN LISTS names)
    list(FIND known ${type} code)
    if(code LESS 0)
      list(JOIN known ", " known)
      message(FATAL_ERROR "weft_add_rtl_engine(${name}): '${type}' is not one of the TYPES ${known}")
    endif()
    math(EXPR mask "${mask} | 1 << ${code}")
  endforeach()
  set(${result} ${mask} PARENT_SCOPE)
endfunction()

# Reads its caller's variables.
function(weft_check_rtl_engine_arguments)
  set(call "weft_add_rtl_engine(${name})")
  string(TOLOWER "${name}" lower_name)
  if(NOT name MATCHES "^[A-Za-z][A-Za-z0-9_]*$" OR lower_name MATCHES "^(model|rtl|lockstep|weft)$")
    message(FATAL_ERROR "${call}: the name must be an identifier, "
      "and not model, rtl, lockstep or weft")
  endif()
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "${call}: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  foreach(keyword TOP SOURCES WIDTH SLOTS)
    if(NOT DEFINED arg_${keyword})
      message(FATAL_ERROR "${call}: ${keyword} is missing")
    endif()
  endforeach()
  foreach(keyword DEPTH SLOTS SLOT_BYTES CHILDREN)
    foreach(value IN LISTS arg_${keyword})
      if(NOT value MATCHES "^[1-9][0-9]*$")
        message(FATAL_ERROR "${call}: ${keyword} takes whole numbers from 1, not '${value}'")
      endif()
    endforeach()
  endforeach()
  if(NOT arg_WIDTH MATCHES "^(8|16|32|64|128|256|512|1024|2048|4096)$")
    message(FATAL_ERROR "${call}: WIDTH must be a power of two from 8 to 4096 bytes")
  endif()
  if(DEFINED arg_TREES AND NOT (arg_CHILDREN AND arg_TREES MATCHES "^([1-9]|1[0-6])$"))
    message(FATAL_ERROR "${call}: TREES is from 1 to 16, and needs CHILDREN")
  endif()
  list(LENGTH arg_CHILDREN fan_ins)
  if(arg_FIXED AND fan_ins GREATER 1)
    message(FATAL_ERROR "${call}: a FIXED module has one fan-in")
  endif()
endfunction()
