add_test(NAME formal.ControlLosesAndDuplicatesNothing
  COMMAND ${PROJECT_SOURCE_DIR}/scripts/rtl-formal --block engine)
set_tests_properties(formal.ControlLosesAndDuplicatesNothing PROPERTIES TIMEOUT 600)
