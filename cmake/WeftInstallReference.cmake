# The component `reference`: the reference models for testbenches, and the examples that use them.
set(sources models/weft/reference)
install(TARGETS weft_reference EXPORT weft-targets
  LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/weft COMPONENT reference
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
add_dependencies(weft weft_reference)  # so that a tree that has built the program can be installed
install(FILES ${sources}/weft_reference.py DESTINATION ${CMAKE_INSTALL_LIBDIR}/weft COMPONENT reference)
install(FILES ${sources}/reference.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/weft/reference
  COMPONENT reference)
install(FILES ${sources}/weft_reference_pkg.sv DESTINATION ${data_folder} COMPONENT reference)
install(DIRECTORY testbenches/scoreboard DESTINATION ${data_folder} COMPONENT reference
  PATTERN __pycache__ EXCLUDE)

# Its paths are relative, so the prefix can move.
set(pc_folder ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig)
file(RELATIVE_PATH pc_to_libraries ${pc_folder} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH pc_to_headers ${pc_folder} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(${sources}/weft-reference.pc.in weft-reference.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/weft-reference.pc DESTINATION ${CMAKE_INSTALL_DATADIR}/pkgconfig
  COMPONENT reference)
