# A project with reduction RTL of its own. To start one, copy this folder. It uses an installed
# Weft, or the source tree in WEFT_DIR.
cmake_minimum_required(VERSION 3.22)
project(weft_example LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(WEFT_DIR ${PROJECT_SOURCE_DIR}/../.. CACHE PATH "Weft's source tree")
  if(EXISTS ${WEFT_DIR}/cmake/WeftRtl.cmake)
    add_subdirectory(${WEFT_DIR} weft EXCLUDE_FROM_ALL)
  else()
    find_package(weft REQUIRED)
  endif()
endif()

# A whole engine, built for each fan-in that the fabric has.
weft_add_rtl_engine(example TOP example_engine
  SOURCES ${WEFT_RTL_SOURCES} example_stage.sv example_engine.sv
  CHILDREN 2 3 WIDTH 8 DEPTH 6 SLOTS 4)

# With no DEPTH, an engine may take any time, and lockstep compares it by transaction.
weft_add_rtl_engine(parallel TOP parallel_engine
  SOURCES ${WEFT_RTL_SOURCES} example_stage.sv example_engine.sv parallel_engine.sv
  CHILDREN 3 WIDTH 8 SLOTS 4 TREES 2)

# A stage alone serves any fan-in. This one has a bug, for the testbench and lockstep to find.
weft_add_rtl_engine(buggy TOP example_stage
  SOURCES ${WEFT_RTL_SOURCES} example_stage.sv
  WIDTH 8 DEPTH 6 SLOTS 4 KEYS plant_bug:1=1)
