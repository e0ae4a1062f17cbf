# A project with RTL on a link. To start one, copy this folder. It uses an installed Weft, or the
# source tree in WEFT_DIR.
cmake_minimum_required(VERSION 3.22)
project(weft_link_example LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(WEFT_DIR ${PROJECT_SOURCE_DIR}/../.. CACHE PATH "Weft's source tree")
  if(EXISTS ${WEFT_DIR}/cmake/WeftRtlLink.cmake)
    add_subdirectory(${WEFT_DIR} weft EXCLUDE_FROM_ALL)
  else()
    find_package(weft REQUIRED)
  endif()
endif()

# Makes marker_weft.
weft_add_rtl_link(marker TOP ecn_marker SOURCES axis_pipeline.sv ecn_marker.sv
  WIDTH 64 LATENCY 1 KEYS every:16=16 plant_bug:1=0)

# A second block in the same program, which rtl_link.design=pipeline chooses.
weft_add_rtl_link(pipeline TOP axis_pipeline SOURCES axis_pipeline.sv
  WIDTH 64 LATENCY 40 PARAMETERS Stages=40 PROGRAM marker_weft)
