"""Static timing and area of a netlist, in units that do not depend on the cell library."""

import collections
import json
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

LIBERTY = Path("/usr/share/qflow/tech/osu018/osu018_stdcells.lib")
INVERTER = "INVX2"
NAND_AREA = 24  # of NAND2X1, which is one gate equivalent

# In 5 to 7 nm at the slow corner. No foundry publishes them, so these are budgets.
FO4_PS = 15
MARGIN_PS = 100  # for skew, jitter and wires; the path itself includes its flip-flops


class CriticalPath(NamedTuple):
    nanoseconds: float
    report: str


def buffer_fan_out(netlist: Path, top: str) -> None:
    """In Yosys's JSON, buffers each net that goes to many of the blocks that were mapped apart."""
    design = json.loads(netlist.read_text())
    cells = design["modules"][top]["cells"]
    loads = collections.defaultdict(list)
    for cell in cells.values():
        for port, nets in cell["connections"].items():
            if cell.get("port_directions", {}).get(port) == "input" and port != "clk_i":
                for place, net in enumerate(nets):
                    loads[net].append((nets, place))
    used = (net for wire in design["modules"][top]["netnames"].values() for net in wire["bits"])
    new_net = max(net for net in used if isinstance(net, int))
    for net, pins in loads.items():
        if isinstance(net, int) and len(pins) >= 8:
            new_net += 1
            cells[f"fan_out_{net}"] = {"type": "BUFX4", "connections": {"A": [net], "Y": [new_net]}}
            for nets, place in pins:
                nets[place] = new_net
    netlist.write_text(json.dumps(design))


def critical_path(netlist: Path, top: str) -> CriticalPath:
    """The longest path between flip-flops and ports, with set-up time, an ideal clock, no wires."""
    script = netlist.with_suffix(".tcl")
    script.write_text(f"""read_liberty {LIBERTY}
        read_verilog {netlist.name}
        link_design {top}
        create_clock -name clock -period 0 clk_i
        set_input_delay 0 -clock clock [get_ports {{*_i *_i[*]}}]
        set_output_delay 0 -clock clock [all_outputs]
        report_checks -path_delay max -digits 4
        exit
        """)
    done = subprocess.run(["sta", "-no_splash", script.name], cwd=netlist.parent, text=True,
                          capture_output=True, stdin=subprocess.DEVNULL, check=False)
    slack = re.search(r"(\S+) +slack", done.stdout)
    if not slack or "Error" in done.stdout + done.stderr:
        sys.exit(f"Static timing failed:\n{done.stdout}{done.stderr}")
    return CriticalPath(-float(slack[1]), done.stdout[done.stdout.index("Startpoint"):slack.end()])


def fo4_nanoseconds(folder: Path) -> float:
    """The delay of an inverter that drives four more, from the middle of a long chain."""
    def chain(length: int) -> float:
        links = "".join(f"wire n{n + 1}; {INVERTER} u{n}_0 (.A(n{n}), .Y(n{n + 1}));\n" +
                        "".join(f"{INVERTER} u{n}_{load} (.A(n{n}));\n" for load in (1, 2, 3))
                        for n in range(length))
        netlist = folder / "chain.v"
        netlist.write_text(f"module chain (clk_i, a_i, y_o); input clk_i, a_i; output y_o;\n"
                           f"wire n0; assign n0 = a_i;\n{links}assign y_o = n{length}; endmodule\n")
        return critical_path(netlist, "chain").nanoseconds

    return (chain(20) - chain(10)) / 10


def gigahertz(fo4: float) -> float:
    return 1000 / (fo4 * FO4_PS + MARGIN_PS)
