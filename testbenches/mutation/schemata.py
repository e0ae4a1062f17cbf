"""Rewrites RTL so that one build holds every mutant, and $WEFT_MUTANT chooses one at run time."""

import dataclasses
import re
from collections.abc import Iterator
from pathlib import Path

from expressions import Node, Parser

SELECTOR_FILE = "mutant_pkg.sv"
SELECTOR = """package mutant_pkg;
  int chosen = $c32("std::atoi(std::getenv(\\"WEFT_MUTANT\\"))");
endpackage
"""

OTHER_OPERATOR = {"+": "-", "-": "+", "*": "+", "&": "|", "|": "&", "^": "|", "&&": "||",
                  "||": "&&", "==": "!=", "!=": "==", "<<": ">>", ">>": "<<", "<": ">=",
                  ">=": "<", ">": "<=", "<=": ">", "<<<": ">>>", ">>>": "<<<"}
OTHER_BOUNDARY = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
RADIXES = {"b": 2, "d": 10, "h": 16}


@dataclasses.dataclass(frozen=True)
class Mutant:
    number: int  # from 1; 0 chooses the RTL as it is
    place: str
    kind: str
    original: str
    changed: str


def with_low_bit_flipped(literal: str) -> str:
    if sized := re.fullmatch(r"(\d*'s?)([bdh])(\w+)", literal):
        return f"{sized[1]}h{int(sized[3], RADIXES[sized[2]]) ^ 1:x}"
    return {"'0": "'1", "'1": "'0"}.get(literal) or str(int(literal) ^ 1)


class Rewriter:
    """Rewrites one file, and appends its mutants to a list."""

    def __init__(self, path: Path, mutants: list[Mutant]) -> None:
        self.name = path.name
        self.source = path.read_text()
        self.mutants = mutants

    def rewritten(self) -> str:
        return self.spliced(0, len(self.source), list(Parser(self.source).roots()))

    def spliced(self, start: int, end: int, parts: list[tuple[str, Node]]) -> str:
        text = ""
        for role, node in parts:
            text += self.source[start:node.start] + self.schema(role, node)
            start = node.end
        return text + self.source[start:end]

    def schema(self, role: str, node: Node) -> str:
        parts = [("condition" if node.kind == "choice" and index == 0 else "operand", operand)
                 for index, operand in enumerate(node.operands)]
        text = self.spliced(node.start, node.end, parts)
        line = self.source.count("\n", 0, node.start) + 1
        for kind, changed in self.changes(role, node):
            number = len(self.mutants) + 1
            self.mutants.append(
                Mutant(number, f"{self.name}:{line}", kind, self.text(node), changed))
            text = f"(mutant_pkg::chosen == {number} ? ({changed}) : ({text}))"
        return text

    def changes(self, role: str, node: Node) -> Iterator[tuple[str, str]]:
        if self.text(node) == "'x":  # any value is right
            return
        if role == "condition":
            yield "condition stuck", "1'b0"
            yield "condition stuck", "1'b1"
        if node.kind == "literal":
            yield "constant", with_low_bit_flipped(self.text(node))
        elif role == "value" and node.kind != "pattern" and not self.text(node).endswith("'(0)"):
            yield "value stuck at 0", "'0"
        if node.kind == "unary" and node.operator in ("!", "~"):
            yield "inversion dropped", self.text(node.operands[0])
        if node.kind == "binary":
            left, right = (f"({self.text(operand)})" if operand.kind == "binary"
                           else self.text(operand) for operand in node.operands)
            for kind, table in (("operator", OTHER_OPERATOR), ("boundary", OTHER_BOUNDARY)):
                if node.operator in table:
                    yield kind, f"{left} {table[node.operator]} {right}"
            if node.operator in ("&&", "||"):
                yield "term dropped", left
                yield "term dropped", right

    def text(self, node: Node) -> str:
        return " ".join(re.sub("//.*", "", self.source[node.start:node.end]).split())


def write_schemata(sources: list[Path], folder: Path) -> list[Mutant]:
    """Writes the rewritten sources, and a sources.f that lists them, into `folder`."""
    mutants: list[Mutant] = []
    files = {SELECTOR_FILE: SELECTOR}
    for source in sources:
        try:
            files[source.name] = Rewriter(source, mutants).rewritten()
        except ValueError as error:
            raise ValueError(f"{source}: {error}") from error
    files["sources.f"] = "".join(f"{name}\n" for name in files)

    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        path = folder / name
        if not path.exists() or path.read_text() != text:  # or the build would start again
            path.write_text(text)
    return mutants
