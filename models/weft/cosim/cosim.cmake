set(WEFT_RTL_WIDTH 256 CACHE STRING "Bytes a beat in the RTL reduction engine")
set(WEFT_RTL_DEPTH 4 CACHE STRING "Cycles that each child's stage adds in the RTL reduction engine")
set(WEFT_RTL_SLOTS 32 CACHE STRING "Segments that each child's buffer holds in the RTL")
set(WEFT_RTL_TREES 4 CACHE STRING "Trees that can share the RTL reduction engine")

include(${PROJECT_SOURCE_DIR}/rtl/rtl.cmake)
include(${PROJECT_SOURCE_DIR}/rtl/verilated.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/WeftRtl.cmake)
set(trees Trees=${WEFT_RTL_TREES})
set(datapath ${trees} Width=${WEFT_RTL_WIDTH} SliceBytes=${WEFT_RTL_WIDTH} MaxChildren=4096)
math(EXPR partial_bits "41 * ${WEFT_RTL_WIDTH}")
set(traced SOURCES ${WEFT_RTL_SOURCES} TRACE_BITS ${partial_bits})
if(WEFT_RTL_WIDTH GREATER 8)
  list(APPEND traced VERILATOR_ARGS -DWEFT_WIDE_SLICES)
endif()
set(stage TOP reduce_shared_stage ${traced}
  PARAMETERS ${datapath} Depth=${WEFT_RTL_DEPTH} Slots=${WEFT_RTL_SLOTS})
set(exit TOP reduce_shared_exit ${traced} PARAMETERS ${datapath})
set(control TOP reduce_control ${traced} PARAMETERS ${trees})
foreach(block stage exit control)
  weft_verilate_class(weft_rtl Vreduce_${block} ${${block}})
  weft_verilate_class(weft_rtl Vreduce_${block}_vcd VCD ${${block}})
endforeach()

# These files are so small that reading Verilator's headers is most of their time. Flags of their
# own would keep them out of their class's unit.
get_target_property(generated weft_rtl SOURCES)
set_property(SOURCE ${generated} PROPERTY COMPILE_FLAGS)
target_compile_options(weft_rtl PRIVATE $<IF:$<BOOL:${WEFT_SANITIZE}>,-O1,-O3>)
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
  WEFT_RTL_SLOTS=${WEFT_RTL_SLOTS} WEFT_RTL_TREES=${WEFT_RTL_TREES})

# verilate() does not declare the headers that it rewrites.
set_source_files_properties(weft/cosim/built_in_design.cpp
  PROPERTIES OBJECT_DEPENDS "${WEFT_RTL_SOURCES}")
