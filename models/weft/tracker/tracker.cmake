set(WEFT_TRACKER_WINDOW 8192 CACHE STRING "PSNs in a bitmap of the RTL reorder tracker; a power of two")
set(WEFT_TRACKER_CONNECTIONS 1024 CACHE STRING "Connections that the RTL reorder tracker holds")
if(NOT WEFT_TRACKER_WINDOW MATCHES "^(2|4|8|16|32|64|128|256|512|1024|2048|4096|8192|16384|32768|65536)$")
  message(FATAL_ERROR "WEFT_TRACKER_WINDOW must be a power of two from 2 to 65536")
endif()
if(NOT WEFT_TRACKER_CONNECTIONS MATCHES "^[1-9][0-9]*$")
  message(FATAL_ERROR "WEFT_TRACKER_CONNECTIONS must be a whole number from 1")
endif()

set(listing ${PROJECT_SOURCE_DIR}/rtl/tracker/sources.f)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${listing})
file(STRINGS ${listing} tracker_sources)
list(TRANSFORM tracker_sources PREPEND ${PROJECT_SOURCE_DIR}/rtl/tracker/)
set(WEFT_TRACKER_SOURCES ${tracker_sources} CACHE INTERNAL "The tracker's SystemVerilog files, in order")

weft_verilate_class(weft_tracker_rtl Vreorder_tracker TOP reorder_tracker SOURCES ${tracker_sources}
  PARAMETERS Window=${WEFT_TRACKER_WINDOW} Connections=${WEFT_TRACKER_CONNECTIONS}
  VERILATOR_ARGS -Wno-WIDTHCONCAT)
# The generated class is this layer's own business, and its folder is not installed.
foreach(property INTERFACE_INCLUDE_DIRECTORIES INTERFACE_SYSTEM_INCLUDE_DIRECTORIES)
  get_target_property(folders weft_tracker_rtl ${property})
  set_target_properties(weft_tracker_rtl PROPERTIES ${property} "$<BUILD_INTERFACE:${folders}>")
endforeach()
weft_export(tracker_rtl)

weft_layer(tracker weft_nic weft_cosim)
target_link_libraries(weft_tracker PRIVATE weft_tracker_rtl)
target_compile_definitions(weft_tracker PRIVATE
  WEFT_TRACKER_WINDOW=${WEFT_TRACKER_WINDOW} WEFT_TRACKER_CONNECTIONS=${WEFT_TRACKER_CONNECTIONS})
# verilate() does not declare the headers that it rewrites. After SystemC's headers, Verilator's
# would expect <systemc.h>.
set_source_files_properties(weft/tracker/tracker_design.cpp
  PROPERTIES OBJECT_DEPENDS "${tracker_sources}" SKIP_UNITY_BUILD_INCLUSION ON)
