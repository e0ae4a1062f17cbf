# A project of its own, for scripts/fuzz. It builds only the code that reads files, without SystemC.
cmake_minimum_required(VERSION 3.22)
project(weft_fuzz LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 20)
set(root ${PROJECT_SOURCE_DIR}/../..)

find_package(Boost 1.81 REQUIRED COMPONENTS json)
find_package(fmt REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(pugixml REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(ZLIB REQUIRED)

set(platforms ${root}/platforms/weft)
file(GLOB_RECURSE readers CONFIGURE_DEPENDS ${platforms}/input/*.cpp ${platforms}/topology/*.cpp
  ${platforms}/workload/*.cpp)
set(core ${root}/models/weft/core)
set(others ${core}/parameters.cpp ${core}/quantity.cpp ${core}/text.cpp
  ${platforms}/scenario/document.cpp)

add_executable(fuzz targets.cpp ${readers} ${others})
target_include_directories(fuzz PRIVATE ${root}/models ${root}/platforms ${root}/tests)
target_precompile_headers(fuzz PRIVATE <algorithm> <chrono> <filesystem> <functional> <map>
  <fmt/format.h>)
set(sanitizers -fsanitize=fuzzer,address)
target_compile_options(fuzz PRIVATE ${sanitizers} -gline-tables-only -D_GLIBCXX_ASSERTIONS)
target_link_options(fuzz PRIVATE ${sanitizers})
target_link_libraries(fuzz PRIVATE Boost::json fmt::fmt ICU::uc pugixml::pugixml ZLIB::ZLIB
  $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)
