"""Checks a reduction engine's results against Weft's reference model, in any Python testbench."""

from collections import defaultdict, deque
from typing import NamedTuple

from weft_reference import DataType, Op, reduce, size_of

HEADER_BITS = 32


class Header(NamedTuple):
    data_type: int
    op: int
    length: int  # in bytes
    last: int
    error: int
    tag: int

    def pack(self) -> int:
        return (self.data_type | self.op << 4 | self.length << 7 | self.last << 20
                | self.error << 21 | self.tag << 22)

    @staticmethod
    def unpack(bits: int) -> "Header":
        return Header(bits & 15, bits >> 4 & 7, bits >> 7 & 8191, bits >> 20 & 1, bits >> 21 & 1,
                      bits >> 22)


class Beat(NamedTuple):
    header: Header
    data: bytes  # as wide as the port


def expected_data(operands: list[Beat]) -> bytes | None:
    """None if the engine must report an error."""
    header, width = operands[0].header, len(operands[0].data)
    if header.error or not 0 < header.length <= width or any(
            operand.header != header for operand in operands):
        return None
    try:
        return reduce(DataType(header.data_type), Op(header.op),
                      [operand.data[:header.length] for operand in operands])
    except ValueError:
        return None


class Scoreboard:
    """Matches by tag, so the engine may have any latency, and may finish tags in any order.

    The beats of one tag must stay in order. A fault raises AssertionError.
    """

    def __init__(self, children: int) -> None:
        self.waiting: list[dict[int, deque[Beat]]] = [defaultdict(deque) for _ in range(children)]
        self.results = 0

    def add_operand(self, child: int, operand: Beat) -> None:
        self.waiting[child][operand.header.tag].append(operand)

    def check_result(self, result: Beat) -> None:
        self.results += 1
        if fault := self._fault(result):
            raise AssertionError(f"tag {result.header.tag}: {fault}")

    def check_drained(self) -> None:
        for child, queues in enumerate(self.waiting):
            if left := sum(map(len, queues.values())):
                raise AssertionError(f"{left} beats of child {child} have no result")

    def _fault(self, result: Beat) -> str | None:
        header = result.header
        for child, queues in enumerate(self.waiting):
            if not queues[header.tag]:
                return f"a result came before child {child}'s operand"
        operands = [queues[header.tag].popleft() for queues in self.waiting]
        expected = expected_data(operands)
        if expected is None:
            return None if header.error else "bad operand headers gave no error"
        if header != operands[0].header:
            return f"header: expected {operands[0].header.pack():08x}, actual {header.pack():08x}"

        data_type = DataType(header.data_type)
        size = size_of(data_type)
        for lane in range(header.length // size):
            wanted, actual, *inputs = (
                data[lane * size:][:size][::-1].hex()
                for data in (expected, result.data, *(operand.data for operand in operands)))
            if actual != wanted:
                return (f"lane {lane}: {data_type.name} {Op(header.op).name} of "
                        f"{' '.join(inputs)}: expected {wanted}, actual {actual}")
        if any(result.data[header.length:]):
            return f"{result.data[::-1].hex()} is not zero after {header.length} bytes"
        return None
