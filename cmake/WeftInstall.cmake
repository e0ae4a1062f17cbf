include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/weft)

# The installed program must find a SystemC that is outside the system's folders.
set_target_properties(weft PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
get_property(libraries GLOBAL PROPERTY WEFT_EXPORTS)
install(TARGETS weft ${libraries} EXPORT weft-targets
  ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/weft INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS weft_sharp EXPORT weft-targets LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/weft
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
add_dependencies(weft weft_sharp)
include(WeftPublicHeaders)
weft_install_public_headers()

install(EXPORT weft-targets NAMESPACE weft:: DESTINATION ${package_folder})
get_directory_property(WEFT_BUILT_VERILATOR_VERSION DIRECTORY models DEFINITION verilator_VERSION)
get_target_property(systemc_headers SystemC::systemc INTERFACE_INCLUDE_DIRECTORIES)
list(GET systemc_headers 0 systemc_headers)
cmake_path(GET systemc_headers PARENT_PATH WEFT_BUILT_SYSTEMC)
configure_package_config_file(cmake/weft-config.cmake.in weft-config.cmake
  INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(weft-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/weft-config.cmake ${PROJECT_BINARY_DIR}/weft-config-version.cmake
  cmake/FindSystemC.cmake cmake/systemc_probe.cpp cmake/WeftDependencies.cmake cmake/WeftRtl.cmake
  cmake/rtl_design.cpp.in cmake/rtl_testbench.cpp.in cmake/rtl_weft.cpp.in
  DESTINATION ${package_folder})
install(DIRECTORY rtl DESTINATION ${package_folder} COMPONENT reference  # its examples run the RTL
  FILES_MATCHING PATTERN *.sv PATTERN sources.f PATTERN rtl.cmake)

set(data_folder ${CMAKE_INSTALL_DATADIR}/weft)
install(DIRECTORY platforms/examples/ DESTINATION ${data_folder}/scenarios)
install(DIRECTORY examples DESTINATION ${data_folder})
install(DIRECTORY testbenches/example/ DESTINATION ${data_folder}/own-rtl PATTERN example.cmake EXCLUDE)
install(DIRECTORY models/weft/driver DESTINATION ${data_folder}/src)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
include(WeftInstallReference)

set(CPACK_GENERATOR TGZ)
find_program(WEFT_DPKG_SHLIBDEPS dpkg-shlibdeps)
# A Debian package can depend only on what Debian's packages installed.
if(WEFT_DPKG_SHLIBDEPS AND WEFT_BUILT_SYSTEMC STREQUAL /usr)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_VENDOR Weft)
set(CPACK_PACKAGE_CONTACT "The Weft project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
string(JOIN ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS g++ make cmake pkgconf verilator libsystemc-dev
  libboost1.81-dev libboost-json1.81-dev libfmt-dev libyaml-cpp-dev libcli11-dev libpcap0.8-dev
  libpugixml-dev zlib1g-dev libopenmpi-dev openmpi-bin)
include(CPack)
