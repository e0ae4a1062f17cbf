weft_layer(testbench weft_cosim CLI11::CLI11)
weft_optimise(-O1 testbench)
if(PROJECT_IS_TOP_LEVEL)
  add_dependencies(weft weft_testbench)  # so that a tree that has built the program can be installed
endif()
include(engines/engines.cmake)
include(link/link.cmake)
include(tracker/tracker.cmake)

if(WEFT_TESTS)
  include(formal/formal.cmake OPTIONAL)
  include(arithmetic/arithmetic.cmake OPTIONAL)
  include(example/example.cmake OPTIONAL)
endif()
