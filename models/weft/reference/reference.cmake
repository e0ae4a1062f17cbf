# The reference models as a C library. It is loaded into other people's simulators, so it compiles
# the models' sources again, without SystemC or a sanitizer, and exports only its C functions.
file(GLOB reference_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cpp)
add_library(weft_reference SHARED ${reference_sources} weft/reduce/arithmetic.cpp
  weft/reduce/exception_flags.cpp)
add_library(weft::reference ALIAS weft_reference)
target_include_directories(weft_reference PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_link_libraries(weft_reference PRIVATE fmt::fmt-header-only)
target_compile_options(weft_reference PRIVATE -O1 -fno-sanitize=all)
target_link_options(weft_reference PRIVATE -fno-sanitize=all -Wl,--no-undefined,--gc-sections
  -Wl,--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map)
weft_warnings(weft_reference)
weft_unity(weft_reference)

# A simulator often brings an older C++ library of its own.
include(CheckLinkerFlag)
check_linker_flag(CXX -static-libstdc++ WEFT_HAS_STATIC_LIBSTDCXX)
if(WEFT_HAS_STATIC_LIBSTDCXX)
  target_link_options(weft_reference PRIVATE -static-libstdc++ -static-libgcc)
endif()

# The Python module loads the library that lies beside it.
set_target_properties(weft_reference PROPERTIES EXPORT_NAME reference
  LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/reference>)
configure_file(${CMAKE_CURRENT_LIST_DIR}/weft_reference.py
  ${PROJECT_BINARY_DIR}/reference/weft_reference.py COPYONLY)
