// Inside the chips: how busy their blocks were, and what they would cost.

function chipCard(role, chip) {
  const name = role === "nic" ? "NIC" : role;
  return wide(card(`A ${name} of ${counted(chip.ports, "port")}: ${show("size", chip.memory_bits / 8)} of memory, ` +
    `about ${digits(chip.area_mm2, 3)} mm² and ${show("power", chip.power_w)}`,
  table(chip.memories, [
    ["Memory", row => row.block], ["Entries", "number", row => row.entries], ["Bits each", "number", row => row.bits_each],
    ["Size", "size", row => row.bits / 8], ["Sized by", row => el("code", {}, row.key)],
  ]),
  table(chip.parts, [
    ["Part", row => row.part], ["Area in mm²", "number", row => digits(row.area_mm2, 3)], ["Power", "power", row => row.power_w],
  ]),
  remark("Area and power are first-order figures for a 5 nm process at full load. Trust them to a factor of two.")));
}

function chipsSection({chips, switch_blocks: blocks}) {
  return section("Inside the chips",
    blocks.length > 0 && wide(card("The switches' blocks, each where it was busiest", table(blocks, [
      ["Block", row => row.block], ["Switch", row => row.place], ["Cycles", "number", row => row.cycles],
      ["", row => el("span.meter", {}, el("i", {style: `width:${100 * row.busy}%`}))], ["Busy", "share", row => row.busy],
      ["Mean packets in it", "number", row => row.occupancy], ["Stall for each packet", "time", row => row.stall_ns],
    ]))),
    Object.entries(chips).map(([role, chip]) => chipCard(role, chip)));
}
