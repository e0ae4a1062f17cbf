include_guard(GLOBAL)
find_package(verilator 5 REQUIRED HINTS $ENV{VERILATOR_ROOT} ${WEFT_VERILATOR_HINT})
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)

file(STRINGS ${CMAKE_CURRENT_LIST_DIR}/sources.f rtl_sources)
list(TRANSFORM rtl_sources PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
set(WEFT_RTL_SOURCES ${rtl_sources} CACHE INTERNAL "Weft's SystemVerilog files, in order")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/sources.f)

# weft_verilate_class(<library> <class> TOP <module> SOURCES <file>... [TRACE_BITS <widest signal>]
#                     [VCD] [PARAMETERS <name>=<value>...] [VERILATOR_ARGS <argument>...])
# adds a class to a static library, which it creates if need be. With TRACE_BITS the class
# writes FST, or VCD if that is given.
function(weft_verilate_class library class)
  cmake_parse_arguments(PARSE_ARGV 2 arg "VCD" "TOP;TRACE_BITS" "SOURCES;PARAMETERS;VERILATOR_ARGS")
  # A class suits only the library of its own Verilator, and an installed Weft holds one.
  if(WEFT_VERILATOR_VERSION AND NOT verilator_VERSION VERSION_EQUAL WEFT_VERILATOR_VERSION)
    message(FATAL_ERROR "This Weft was built with Verilator ${WEFT_VERILATOR_VERSION}, but "
      "${VERILATOR_ROOT} is ${verilator_VERSION}. Set VERILATOR_ROOT, and configure a new folder.")
  endif()
  if(NOT TARGET ${library})
    add_library(${library} STATIC)
    target_compile_options(${library} PRIVATE -w)
    target_link_libraries(${library} PUBLIC weft::verilated)
  endif()
  list(TRANSFORM arg_PARAMETERS PREPEND -G)
  set(tracing "")
  set(format --trace-fst)
  set(optimisation -O3)
  if(arg_VCD)
    set(format --trace)
    set(optimisation -O1)  # it runs only beside the writing of text
  endif()
  if(arg_TRACE_BITS)
    set(tracing ${format} --trace-structs --trace-max-width ${arg_TRACE_BITS})
  endif()
  # Loops over lanes stay rolled; the short loops inside one lane do not. After a module is added,
  # the old command runs once more before CMake does, and finds it through INCLUDE_DIRS.
  verilate(${library} PREFIX ${class} TOP_MODULE ${arg_TOP} SOURCES ${arg_SOURCES}
    INCLUDE_DIRS ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/reduce
    VERILATOR_ARGS -O3 --unroll-stmts 600 --expand-limit 4 --x-assign fast --x-initial fast
      ${tracing} ${arg_PARAMETERS} ${arg_VERILATOR_ARGS}
    OPT_FAST ${optimisation} OPT_SLOW -O0)

  # weft::verilated has these sources, and knows where these libraries are.
  get_target_property(sources ${library} SOURCES)
  list(FILTER sources EXCLUDE REGEX "/include/verilated(_threads|_fst_c|_vcd_c)?\\.cpp$")
  foreach(property LINK_LIBRARIES INTERFACE_LINK_LIBRARIES)
    get_target_property(libraries ${library} ${property})
    list(REMOVE_ITEM libraries -llz4 -lz)
    set_target_properties(${library} PROPERTIES ${property} "${libraries}")
  endforeach()
  if(WEFT_SANITIZE)
    # Verilator's tracing reads 64-bit signals at multiples of 4 bytes.
    set(tracers ${sources})
    list(FILTER tracers INCLUDE REGEX "__Trace")
    set_property(SOURCE ${tracers} APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=alignment)
  endif()
  # Generated headers are not held to this project's warnings.
  get_target_property(includes ${library} INTERFACE_INCLUDE_DIRECTORIES)
  set_target_properties(${library} PROPERTIES
    SOURCES "${sources}" INTERFACE_SYSTEM_INCLUDE_DIRECTORIES "${includes}")
endfunction()
