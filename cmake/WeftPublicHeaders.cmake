# The headers that programs built on Weft may include. Only these, and what they include, are installed.
set(WEFT_PUBLIC_HEADERS
  weft/adapter/adapter.h
  weft/axis/verilated_stream.h
  weft/cli/commands.h
  weft/congestion/congestion_control.h
  weft/congestion/programmable.h
  weft/congestion/spraying.h
  weft/core/domain.h
  weft/core/parameters.h
  weft/cosim/cascade.h
  weft/cosim/designs.h
  weft/cosim/rtl_engine.h
  weft/cosim/whole_engine.h
  weft/driver/driver.h
  weft/host/memory.h
  weft/host/pcie_link.h
  weft/link/flow_control/flow_control.h
  weft/link/link_checker.h
  weft/link/protocol.h
  weft/nic/nic.h
  weft/nic/placement.h
  weft/reduce/arithmetic.h
  weft/reduce/engine.h
  weft/reduce/engine_registers.h
  weft/reduce/exception_flags.h
  weft/reduce/model_engine.h
  weft/reduce/pin_model.h
  weft/sharp/sharp.h
  weft/switch/crossbar/allocator.h
  weft/switch/egress/scheduler.h
  weft/switch/mmu/admission.h
  weft/switch/routing.h
  weft/switch/switch.h
  weft/testbench/testbench.h
  weft/transport/transport.h)

function(weft_install_public_headers)
  set(pending ${WEFT_PUBLIC_HEADERS})
  set(installed "")
  while(pending)
    list(POP_FRONT pending header)
    if(header IN_LIST installed)
      continue()
    endif()
    list(APPEND installed ${header})
    file(GLOB path models/${header} platforms/${header} testbenches/${header})
    cmake_path(GET header PARENT_PATH folder)
    install(FILES ${path} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/${folder})
    file(STRINGS ${path} includes REGEX "^#include \"weft/")
    list(TRANSFORM includes REPLACE "^#include \"([^\"]*)\".*" "\\1")
    list(APPEND pending ${includes})
  endwhile()
endfunction()
