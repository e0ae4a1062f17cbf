"""The NIC's C header, decoding table and manual page."""

import re
import sys
from collections.abc import Iterator
from typing import NamedTuple

from . import Description, Products, table

SOURCE = "models/weft/driver/registers.toml"
NOTICE = f"Made by scripts/registers from {SOURCE}."
ACCESS = {"r": "read", "w": "write", "rw": "read, write", "d": "doorbell"}


class Field(NamedTuple):
    offset: int
    size: int
    declaration: str
    name: str
    meaning: str


def fields_of(name: str, struct: Description) -> Iterator[Field]:
    offset = 0
    for kind, field, meaning in struct["fields"]:
        match = re.fullmatch(r"u(8|16|32|64)(\[(\d+)\])?", kind)
        if not match or offset % (int(match[1]) // 8) != 0:
            sys.exit(f"{SOURCE}: {name}.{field} has an unknown type, or is not aligned")
        size = int(match[1]) // 8 * int(match[3] or 1)
        yield Field(offset, size, f"uint{match[1]}_t {field}{match[2] or ''}", field, meaning)
        offset += size


def c_header(model: Description) -> Iterator[str]:
    yield f"// {NOTICE}\n// See docs/reference/registers.md.\n// clang-format off\n#pragma once\n"
    yield "#include <assert.h>\n#include <stdint.h>\n\nenum {"
    yield f"  WEFT_WINDOW = {model['window']:#x},"
    yield from (f"  WEFT_{name} = {value},  // {why}" for name, value, why in model["constants"])
    yield "};\n\nenum weft_register_offset {"
    for offset, name, _, _, _, meaning in model["registers"]:
        yield f"  WEFT_REGISTER_{name} = {offset:#05x},  // {meaning}"
    yield "};"
    for group, enum in model["enums"].items():
        yield f"\n// {enum['about']}\nenum weft_{group} {{"
        for name, value, meaning in enum["values"]:
            yield f"  WEFT_{group.upper()}_{name} = {value},  // {meaning}"
        yield "};"
    for name, struct in model["structs"].items():
        fields = list(fields_of(name, struct))
        yield f"\n// {struct['about']}\nstruct weft_{name} {{"
        yield from (f"  {field.declaration};  // {field.meaning}" for field in fields)
        size = sum(field.size for field in fields)
        yield f'}};\nstatic_assert(sizeof(struct weft_{name}) == {size}, "it has no padding");'


def decoding_table(model: Description) -> Iterator[str]:
    yield f"// {NOTICE}\n// clang-format off"
    for _, name, access, size, count, _ in model["registers"]:
        flags = ", ".join(str(letter in access).lower() for letter in "rwd")
        yield f"{{WEFT_REGISTER_{name}, {size * count}, {flags}}},"


def manual_page(model: Description) -> Iterator[str]:
    yield f"<!-- {NOTICE} -->\n\n# Registers and descriptors\n"
    yield "[The adapter's data sheet](../models/adapter.md) says how these are used. All is"
    yield f"little-endian. The window has {model['window']:,} bytes. An access is of whole, aligned"
    yield "words within one row; a doorbell is written at once, from its start."
    yield table("Offset", "`WEFT_REGISTER_`", "Bytes", "Access", "Meaning")
    for offset, name, access, size, count, meaning in model["registers"]:
        extent = f"{count} x {size}" if count > 1 else size
        yield f"| {offset:#05x} | `{name}` | {extent} | {ACCESS[access]} | {meaning} |"
    yield "\n## Constants\n" + table("`WEFT_`", "Value", "Meaning")
    yield from (f"| `{name}` | {value:,} | {why} |" for name, value, why in model["constants"])
    for group, enum in model["enums"].items():
        yield f"\n## `weft_{group}`\n\n{enum['about']}"
        yield table(f"`WEFT_{group.upper()}_`", "Value", "Meaning")
        yield from (f"| `{name}` | {value} | {why} |" for name, value, why in enum["values"])
    for name, struct in model["structs"].items():
        yield f"\n## `struct weft_{name}`\n\n{struct['about']}"
        yield table("Offset", "Bytes", "Field", "Meaning")
        for field in fields_of(name, struct):
            yield f"| {field.offset} | {field.size} | `{field.name}` | {field.meaning} |"


PRODUCTS: Products = {
    "models/weft/driver/registers.h": c_header,
    "models/weft/adapter/register_table.inc": decoding_table,
    "docs/reference/registers.md": manual_page,
}
