#include <Vreduce_control.h>
#include <Vreduce_control_vcd.h>
#include <Vreduce_exit.h>
#include <Vreduce_exit_vcd.h>
#include <Vreduce_stage.h>
#include <Vreduce_stage_vcd.h>

#include "weft/cosim/designs.h"
#include "weft/cosim/shared_cascade.h"

namespace weft {
namespace {

template <class Stage, class Exit, class Control>
RtlDesign design_from() {
  return with_every_fan_in<WithControlPorts<SharedCascade<Stage, Exit, Control>, Control>>(
      {.name = "built-in",
       .width = WEFT_RTL_WIDTH,
       .depth = WEFT_RTL_DEPTH,
       .slots = WEFT_RTL_SLOTS,
       .slot_bytes = kSlotBytes,
       .trees = WEFT_RTL_TREES,
       .ports = {.status = true, .flip = true, .pause = true, .apb = true}});
}

}  // namespace

const RtlDesign& built_in_design() {
  static const RtlDesign design =
      with_vcd(design_from<Vreduce_stage, Vreduce_exit, Vreduce_control>(),
               design_from<Vreduce_stage_vcd, Vreduce_exit_vcd, Vreduce_control_vcd>());
  return design;
}

}  // namespace weft
