# Programs that build on Weft. To start a project, copy this folder. It uses an installed Weft, or
# fetches the one at WEFT_URL.
cmake_minimum_required(VERSION 3.22)
project(weft_examples LANGUAGES C CXX)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(WEFT_URL "" CACHE STRING "A git repository of Weft")
  if(WEFT_URL)
    include(FetchContent)
    FetchContent_Declare(weft GIT_REPOSITORY ${WEFT_URL} GIT_TAG main)
    FetchContent_MakeAvailable(weft)
  else()
    find_package(weft REQUIRED)
  endif()
endif()

add_executable(own-platform own_platform.cpp)
target_link_libraries(own-platform PRIVATE weft::models)

add_executable(own-policies own_policies.cpp)
target_link_libraries(own-policies PRIVATE weft::platforms)

add_executable(own-fabric own_fabric.cpp)
target_link_libraries(own-fabric PRIVATE weft::platforms)

# An ordinary verbs program, which knows nothing of Weft.
add_executable(last-byte last_byte.c)
target_link_libraries(last-byte PRIVATE ibverbs)

add_executable(sum-order sum_order.c)
target_link_libraries(sum-order PRIVATE weft::reference)

# One that reduces in the switches.
add_executable(sharp-sum sharp_sum.c)
target_link_libraries(sharp-sum PRIVATE weft::sharp)
