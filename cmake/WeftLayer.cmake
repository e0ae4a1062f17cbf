function(weft_warnings target)
  # GCC 12 reports an overlap in "text" + std::string that is not there (its bug 105651).
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion -Wno-sign-conversion
    -Wno-missing-field-initializers $<$<BOOL:${WEFT_WERROR}>:-Werror>)
endfunction()

# Most of a file's compile time goes on templates that its neighbours instantiate too.
function(weft_unity target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# weft_layer(<folder> <library>...) builds weft/<folder> and its subfolders as the library
# weft_<last name>. The build fails if it includes a layer that it does not link.
function(weft_layer folder)
  cmake_path(GET folder FILENAME name)
  set(target weft_${name})
  set(source_dir ${CMAKE_CURRENT_SOURCE_DIR}/weft/${folder})
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${source_dir}/*.cpp ${source_dir}/*.c ${source_dir}/*.h)
  if(folder STREQUAL workload)
    list(FILTER files EXCLUDE REGEX "/weft/workload/(readers|libraries)/")
  endif()
  set(sources ${files})
  list(FILTER sources EXCLUDE REGEX "\\.h$")
  add_library(${target} STATIC ${sources})
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
  if(NOT sources MATCHES "\\.c$")
    target_compile_features(${target} PUBLIC cxx_std_20)
    weft_unity(${target})
  endif()
  target_link_libraries(${target} PUBLIC ${ARGN})
  weft_warnings(${target})
  weft_export(${name})

  set(visible ${folder})
  foreach(library IN LISTS ARGN)
    get_property(below GLOBAL PROPERTY WEFT_VISIBLE_FROM_${library})
    list(APPEND visible ${below})
  endforeach()
  if(folder STREQUAL launch)
    list(APPEND visible verbs)  # the two ends of one channel
  endif()
  list(REMOVE_DUPLICATES visible)
  set_property(GLOBAL PROPERTY WEFT_VISIBLE_FROM_${target} ${visible})
  set(stamp ${CMAKE_CURRENT_BINARY_DIR}/${name}.includes)
  add_custom_command(OUTPUT ${stamp} DEPENDS ${files} COMMENT "Checking the includes of ${folder}"
    COMMAND ${CMAKE_COMMAND} -DLAYER=${folder} "-DFILES=${files}" "-DVISIBLE=${visible}"
      -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/WeftCheckIncludes.cmake
    COMMAND ${CMAKE_COMMAND} -E touch ${stamp} VERBATIM)
  # A rule inside the library would make its compiling wait for every layer that it links.
  add_custom_target(${target}_includes ALL DEPENDS ${stamp})
endfunction()

# Adds a generated source to a layer, from a target of its own so that nothing waits for it.
function(weft_generated_source target source)
  add_library(${target}_generated OBJECT ${source})
  target_include_directories(${target}_generated PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_sources(${target} PRIVATE $<TARGET_OBJECTS:${target}_generated>)
endfunction()

# Lets a program that has the property WEFT_LTO inline across these layers. That takes a while at
# each link, so their objects hold machine code as well, for all other programs.
function(weft_optimise_together)
  if(NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU OR NOT CMAKE_BUILD_TYPE STREQUAL Release)
    return()
  endif()
  foreach(folder IN LISTS ARGN)
    target_compile_options(weft_${folder} PRIVATE -flto -ffat-lto-objects)
    target_link_options(weft_${folder} INTERFACE
      $<IF:$<BOOL:$<TARGET_PROPERTY:WEFT_LTO>>,-flto=auto,-fno-lto>)
  endforeach()
endfunction()

# For layers off the packet path: optimising them fully only slows the build.
function(weft_optimise level)
  foreach(folder IN LISTS ARGN)
    target_compile_options(weft_${folder} PRIVATE $<$<CONFIG:Release>:${level}>)
    # Below -O3, GCC 12 sees overflows in vectors and small vectors that are not there.
    target_compile_options(weft_${folder} PRIVATE
      $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-stringop-overread -Wno-stringop-overflow>)
  endforeach()
endfunction()

# Makes weft_<name> part of the package, and weft::<name> both there and here.
function(weft_export name)
  add_library(weft::${name} ALIAS weft_${name})
  set_target_properties(weft_${name} PROPERTIES EXPORT_NAME ${name})
  set_property(GLOBAL APPEND PROPERTY WEFT_EXPORTS weft_${name})
endfunction()
