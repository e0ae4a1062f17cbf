# The stand-in for libibverbs. It is loaded into other people's programs, so it has its own copy of the
# driver, and no sanitizer.
pkg_check_modules(verbs REQUIRED libibverbs)
file(GLOB verbs_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.c)
add_library(weft_verbs MODULE ${verbs_sources} $<TARGET_PROPERTY:weft_driver,SOURCES>)
target_include_directories(weft_verbs PRIVATE ${PROJECT_SOURCE_DIR}/platforms
  ${PROJECT_SOURCE_DIR}/models ${verbs_INCLUDE_DIRS})
target_compile_definitions(weft_verbs PRIVATE _GNU_SOURCE)
target_compile_options(weft_verbs PRIVATE -fno-sanitize=all)
target_link_options(weft_verbs PRIVATE -fno-sanitize=all -pthread -Wl,--no-undefined
  -Wl,--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map)
weft_warnings(weft_verbs)

# Puts the library inside a target, so that a program finds it wherever that program is.
function(weft_embed_verbs target)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/verbs)
  set_target_properties(weft_verbs PROPERTIES LIBRARY_OUTPUT_DIRECTORY $<1:${folder}>)
  set(library ${folder}/libweft_verbs.so)
  add_custom_command(OUTPUT ${folder}/embedded.c DEPENDS weft_verbs ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed.cmake
    COMMAND ${CMAKE_COMMAND} -DLIBRARY=${library} -DOUTPUT=${folder}/embedded.c
      -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed.cmake VERBATIM)
  weft_generated_source(${target} ${folder}/embedded.c)
endfunction()
