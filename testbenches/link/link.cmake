# RTL on a link: what the package holds for it, and the programs that the tests run.
if(PROJECT_IS_TOP_LEVEL)
  include(GNUInstallDirs)
  install(FILES ../cmake/WeftRtlLink.cmake ../cmake/link_design.cpp.in ../cmake/link_weft.cpp.in
    DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/weft)
  install(DIRECTORY link_example/ DESTINATION ${CMAKE_INSTALL_DATADIR}/weft/rtl-on-a-link)
endif()
if(NOT WEFT_TESTS)
  return()
endif()

add_subdirectory(link_example)

# One program has them all, because each link takes a while.
weft_add_rtl_link(meddler TOP meddler SOURCES link/meddler.sv WIDTH 256
  KEYS action:5=0 every:16=1 offset:16=0 mask:8=0 delay:20=0 seal:1=0 log:1=0)
weft_add_rtl_link(narrow TOP byte_wire SOURCES link/byte_wire.sv WIDTH 1
  INPUT rx_ OUTPUT tx_ CLOCK core_clock RESET_N core_resetn PROGRAM meddler_weft)
weft_add_rtl_link(odd TOP axis_pipeline SOURCES link_example/axis_pipeline.sv WIDTH 3 LATENCY 40
  PARAMETERS Width=3 Stages=40 PROGRAM meddler_weft)

add_dependencies(end_to_end_test marker_weft meddler_weft)
target_compile_definitions(end_to_end_test PRIVATE
  WEFT_MARKER_WEFT="$<TARGET_FILE:marker_weft>" WEFT_MEDDLER_WEFT="$<TARGET_FILE:meddler_weft>")
