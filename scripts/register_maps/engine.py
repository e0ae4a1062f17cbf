"""The reduction engine's register file in SystemVerilog, its C header and its manual page."""

from collections.abc import Iterator
from typing import NamedTuple

from . import Description, Products, table

SOURCE = "rtl/reduce/registers.toml"
NOTICE = f"Made by scripts/registers from {SOURCE}."
MAX_TREES = 16


class Access(NamedTuple):
    """In `next`, which is empty if nothing is stored, q is the register and i its input."""

    meaning: str
    next: str
    has_input: bool = False
    has_output: bool = False


ACCESSES = {
    "read": Access("Writes are ignored", "", has_input=True),
    "read, write": Access("It holds what was written", "{written} ? {data} : {q}", has_output=True),
    "command": Access("A write acts once, and it reads as 0", "{written} ? {data} : '0",
                      has_output=True),
    "sticky": Access("The engine sets a bit, and writing 1 to that bit clears it",
                     "{q} & ~({written} ? {data} : '0) | {i}", has_input=True, has_output=True),
    "counter": Access("It counts from reset, and wraps. Writes are ignored", "{q} + {bits}'({i})",
                      has_input=True),
}


class Register(NamedTuple):
    name: str
    offset: int
    access: str
    about: str
    fields: list[tuple[str, int | str, str]]
    for_each_tree: bool = False

    def bits(self) -> int | str:
        widths = [bits for _, bits, _ in self.fields]
        return widths[0] if len(widths) == 1 else sum(map(int, widths))

    def placed_fields(self) -> Iterator[tuple[str, int, int, str]]:
        low = 0
        for name, width, meaning in self.fields:
            bits = MAX_TREES if width == "Trees" else int(width)
            yield name, low, bits, meaning
            low += bits


def registers_of(model: Description) -> list[Register]:
    return [Register(name, **entry) for name, entry in model.items()]


def ports(register: Register) -> Iterator[str]:
    access = ACCESSES[register.access]
    bits = 1 if register.access == "counter" else register.bits()
    width = f"Trees*{bits}".removesuffix("*1") if register.for_each_tree else bits
    kind = f"logic [{width}-1:0]"
    if access.has_input:
        yield f"  input  {kind:<21} {register.name.lower()}_i"
    if access.has_output:
        yield f"  output {kind:<21} {register.name.lower()}_o"


def logic(register: Register, indent: str) -> Iterator[str]:
    """Its storage, and NAME_read, which is its value if it is addressed and otherwise zero."""
    access, name, bits = ACCESSES[register.access], register.name.lower(), register.bits()
    address, part, bit = f"12'h{register.offset:03x}", "", ""
    if register.for_each_tree:
        address, part, bit = f"{address} + 12'(4 * tree)", f"[tree*{bits}+:{bits}]", "[tree]"
    value = f"{name}_q" if access.next else f"{name}_i"
    lines = [f"// {register.name}", f"logic {name}_hit;",
             f"assign {name}_hit = paddr_i == {address};"]
    if access.next:
        following = access.next.format(
            q=value, i=f"{name}_i{bit if register.access == 'counter' else part}", bits=bits,
            written=f"write && {name}_hit", data=f"pwdata_i[{bits}-1:0]")
        lines += [f"logic [{bits}-1:0] {value};",
                  "always_ff @(posedge clk_i or negedge rst_ni) begin",
                  f"  if (!rst_ni) {value} <= '0;", f"  else {value} <= {following};", "end"]
    if access.has_output:
        lines += [f"assign {name}_o{part} = {value};"]
    if register.access != "command":
        lines += [f"logic [31:0] {name}_read;",
                  f"assign {name}_read = {name}_hit ? 32'({value}) : '0;"]
    yield ""
    yield from (indent + line for line in lines)


def reads(registers: list[Register]) -> str:
    return " | ".join(f"{each.name.lower()}_read" for each in registers if each.access != "command")


def register_file(model: Description) -> Iterator[str]:
    registers = registers_of(model)
    common = [each for each in registers if not each.for_each_tree]
    copied = [each for each in registers if each.for_each_tree]
    yield f"""// {NOTICE}
module reduce_registers #(
  parameter int unsigned Trees = 4
) (
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic        psel_i,
  input  logic        penable_i,
  input  logic        pwrite_i,
  input  logic [11:0] paddr_i,
  // verilator lint_off UNUSEDSIGNAL
  input  logic [31:0] pwdata_i,
  // verilator lint_on UNUSEDSIGNAL
  output logic [31:0] prdata_o,
"""
    yield ",\n".join(port for register in registers for port in ports(register))
    yield ");\n\n  logic write;\n  assign write = psel_i && penable_i && pwrite_i;"
    for register in common:
        yield from logic(register, "  ")
    yield "\n  logic [Trees*32-1:0] tree_reads;\n"
    yield "  for (genvar tree = 0; tree < Trees; tree++) begin : gen_tree"
    yield from [line for register in copied for line in logic(register, "    ")][1:]
    yield f"""
    assign tree_reads[32*tree+:32] = {reads(copied)};
  end

  logic [31:0] read;

  always_comb begin
    read = {reads(common)};
    for (int tree = 0; tree < Trees; tree++) read = read | tree_reads[32*tree+:32];
  end

  // The setup phase reads, so that the access phase has its data from a register.
  always_ff @(posedge clk_i) prdata_o <= read;

endmodule"""


def c_header(model: Description) -> Iterator[str]:
    yield f"// {NOTICE}\n// See docs/reference/engine-registers.md.\n// clang-format off"
    yield "#pragma once\n"
    for register in registers_of(model):
        prefix = f"#define WEFT_ENGINE_{register.name}"
        if register.for_each_tree:
            yield f"{prefix}(tree) ({register.offset:#05x}U + 4U * (tree))"
        else:
            yield f"{prefix} {register.offset:#05x}U"
        for name, low, bits, meaning in register.placed_fields():
            yield f"{prefix}_{name} {(1 << bits) - 1 << low:#x}U  // {meaning}"


def manual_page(model: Description) -> Iterator[str]:
    yield f"""<!-- {NOTICE} -->

# The reduction engine's registers

[The engine](../models/reduction-engine.md#rtl-ports) has an APB port with no wait states. Each
register has 32 bits and resets to 0. An address with no register reads as 0. The C header
`weft/reduce/engine_registers.h` gives each offset and each field's mask."""
    yield table("Access", "Meaning")
    yield from (f"| {name} | {access.meaning} |" for name, access in ACCESSES.items())
    for register in registers_of(model):
        stride = " + 4 x tree" if register.for_each_tree else ""
        yield f"\n## `{register.name}`\n\nAt {register.offset:#05x}{stride}; {register.access}."
        yield register.about
        yield table("Bits", "Field", "Meaning")
        for name, low, bits, meaning in register.placed_fields():
            yield f"| {f'{low + bits - 1}:' if bits > 1 else ''}{low} | `{name}` | {meaning} |"


PRODUCTS: Products = {
    "rtl/reduce/reduce_registers.sv": register_file,
    "models/weft/reduce/engine_registers.h": c_header,
    "docs/reference/engine-registers.md": manual_page,
}
