# The libraries that are loaded into other people's programs. Each has its own copy of the driver, and
# no sanitizer.
pkg_check_modules(verbs REQUIRED libibverbs)
set(verbs_folder ${CMAKE_CURRENT_LIST_DIR})
set(sharp_folder ${CMAKE_CURRENT_LIST_DIR}/../sharp)

function(weft_guest_library target kind folder)
  add_library(${target} ${kind} ${ARGN} $<TARGET_PROPERTY:weft_driver,SOURCES>)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/platforms
    ${PROJECT_SOURCE_DIR}/models ${verbs_INCLUDE_DIRS})
  target_compile_definitions(${target} PRIVATE _GNU_SOURCE)
  target_compile_options(${target} PRIVATE -fno-sanitize=all)
  target_link_options(${target} PRIVATE -fno-sanitize=all -pthread -Wl,--no-undefined
    -Wl,--version-script=${folder}/exports.map)
  set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/lib>)
  weft_warnings(${target})
endfunction()

file(GLOB verbs_sources CONFIGURE_DEPENDS ${verbs_folder}/*.c)
weft_guest_library(weft_verbs MODULE ${verbs_folder} ${verbs_sources})
weft_guest_library(weft_sharp SHARED ${sharp_folder} ${sharp_folder}/sharp.c ${verbs_folder}/bus.c)
target_include_directories(weft_sharp INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/platforms>)
add_library(weft::sharp ALIAS weft_sharp)
set_target_properties(weft_sharp PROPERTIES EXPORT_NAME sharp)
if(WEFT_MPI)
  weft_guest_library(weft_mpi_profiling MODULE ${sharp_folder} ${sharp_folder}/mpi_profiling.c
    ${sharp_folder}/sharp.c ${verbs_folder}/bus.c)
  target_link_libraries(weft_mpi_profiling PRIVATE PkgConfig::mpi)
endif()

# Puts a library inside a target, so that a program finds it wherever that program is. One that is not
# built has no bytes.
function(weft_embed_library target library)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${library}.c)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed.cmake)
  set(file "")
  if(TARGET ${library})
    set(file $<TARGET_FILE:${library}>)
  endif()
  add_custom_command(OUTPUT ${output} DEPENDS ${file} ${script}
    COMMAND ${CMAKE_COMMAND} -DNAME=${library} -DLIBRARY=${file} -DOUTPUT=${output} -P ${script} VERBATIM)
  add_library(${library}_embedded OBJECT ${output})
  target_sources(${target} PRIVATE $<TARGET_OBJECTS:${library}_embedded>)
endfunction()
