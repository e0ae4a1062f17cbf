set(WEFT_RTL_WIDTH 256 CACHE STRING "Bytes a beat in the RTL reduction engine")
set(WEFT_RTL_DEPTH 4 CACHE STRING "Cycles that each child's stage adds in the RTL reduction engine")
set(WEFT_RTL_SLOTS 32 CACHE STRING "Segments that each child's buffer holds in the RTL")

include(${PROJECT_SOURCE_DIR}/rtl/rtl.cmake)
include(${PROJECT_SOURCE_DIR}/rtl/verilated.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/WeftRtl.cmake)
set(one_slice Width=${WEFT_RTL_WIDTH} SliceBytes=${WEFT_RTL_WIDTH})
math(EXPR partial_bits "32 * ${WEFT_RTL_WIDTH}")
set(traced SOURCES ${WEFT_RTL_SOURCES} TRACE_BITS ${partial_bits})
set(stage TOP reduce_stage ${traced}
  PARAMETERS ${one_slice} Depth=${WEFT_RTL_DEPTH} Slots=${WEFT_RTL_SLOTS})
set(exit TOP reduce_exit ${traced} PARAMETERS ${one_slice})
weft_verilate_class(weft_rtl Vreduce_stage ${stage})
weft_verilate_class(weft_rtl Vreduce_exit ${exit})
weft_verilate_class(weft_rtl Vreduce_stage_vcd VCD ${stage})
weft_verilate_class(weft_rtl Vreduce_exit_vcd VCD ${exit})

# These files are so small that reading Verilator's headers is most of their time. Flags of their
# own would keep them out of their class's unit.
get_target_property(generated weft_rtl SOURCES)
set_property(SOURCE ${generated} PROPERTY COMPILE_FLAGS)
target_compile_options(weft_rtl PRIVATE -O2)
set_target_properties(weft_rtl PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS generated)
  string(REGEX MATCH "Vreduce_[a-z_]+" class ${source})
  set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${class})
endforeach()

# The generated classes are weft_cosim's own business, and their folders are not installed.
foreach(property INTERFACE_INCLUDE_DIRECTORIES INTERFACE_SYSTEM_INCLUDE_DIRECTORIES)
  get_target_property(folders weft_rtl ${property})
  set_target_properties(weft_rtl PROPERTIES ${property} "$<BUILD_INTERFACE:${folders}>")
endforeach()
weft_export(rtl)

weft_layer(cosim weft_reduce)
target_link_libraries(weft_cosim PRIVATE weft_rtl)
target_compile_definitions(weft_cosim PRIVATE
  WEFT_RTL_WIDTH=${WEFT_RTL_WIDTH} WEFT_RTL_DEPTH=${WEFT_RTL_DEPTH}
  WEFT_RTL_SLOTS=${WEFT_RTL_SLOTS})

# verilate() does not declare the headers that it rewrites.
set_source_files_properties(weft/cosim/built_in_design.cpp
  PROPERTIES OBJECT_DEPENDS "${WEFT_RTL_SOURCES}")
