"""Sends random segments through an engine, with random gaps and stalls, and checks each result."""
# mypy: disable-error-code="import, misc"

import random
from collections import deque
from collections.abc import Iterator
from typing import Any

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, RisingEdge

from reduce_scoreboard import HEADER_BITS, Beat, Header, Scoreboard
from weft_reference import DataType, Op, size_of

SEGMENTS = 2000
SILENT_CYCLES = 1000  # the test ends after these, so that it sees a stray result too


def random_headers(width: int) -> Iterator[Header]:
    """Segments have one to four beats, of which the last may be partial. Most are sums."""
    for segment in range(SEGMENTS):
        data_type = random.choice(list(DataType))
        ops = list(Op) if data_type >= DataType.INT8 else [Op.SUM, Op.MIN, Op.MAX]
        op = random.choice([Op.SUM, random.choice(ops)])
        size = size_of(data_type)
        full = Header(data_type, op, width, last=0, error=0, tag=segment % 1024)
        yield from [full] * random.randrange(4)
        yield full._replace(length=size * random.randint(1, width // size), last=1)


def random_data(children: int, width: int) -> list[bytes]:
    """Bytes that the children share bring exponents close, so that sums round and cancel.

    The corner bytes make zeros, subnormals, infinities and NaNs.
    """
    shared = random.randbytes(width)
    corners = b"\x00\x7f\x80\xff"
    return [bytes(random.choice([byte, byte, random.getrandbits(8), random.choice(corners)])
                  for byte in shared) for _ in range(children)]


async def drive(dut: Any, queues: list[deque[Beat]], scoreboard: Scoreboard) -> None:
    """Each child goes at its own pace, and holds a beat until it is taken."""
    offered: dict[int, Beat] = {}
    while offered or any(queues):
        for child, queue in enumerate(queues):
            if child not in offered and queue and random.random() < 0.75:
                offered[child] = queue.popleft()
        dut.operand_valid_i.value = sum(1 << child for child in offered)
        dut.operand_header_i.value = sum(
            beat.header.pack() << HEADER_BITS * child for child, beat in offered.items())
        dut.operand_data_i.value = sum(
            int.from_bytes(beat.data, "little") << 8 * len(beat.data) * child
            for child, beat in offered.items())
        await RisingEdge(dut.clk_i)
        for child in list(offered):
            if int(dut.operand_ready_o.value) >> child & 1:
                scoreboard.add_operand(child, offered.pop(child))
    dut.operand_valid_i.value = 0


@cocotb.test()
async def random_traffic(dut: Any) -> None:
    children, width = len(dut.operand_valid_i), len(dut.result_data_o) // 8
    queues: list[deque[Beat]] = [deque() for _ in range(children)]
    for header in random_headers(width):
        for queue, data in zip(queues, random_data(children, width)):
            queue.append(Beat(header, data))
    beats = len(queues[0])

    dut.plant_bug_i.value = int(cocotb.plusargs.get("plant_bug", 0))
    dut.operand_valid_i.value = 0
    dut.rst_ni.value = 0
    Clock(dut.clk_i, 2, "ns").start()
    await ClockCycles(dut.clk_i, 2)
    dut.rst_ni.value = 1

    scoreboard = Scoreboard(children)
    cocotb.start_soon(drive(dut, queues, scoreboard))
    silent = 0
    while silent < SILENT_CYCLES:
        dut.result_ready_i.value = ready = random.random() < 0.75
        await RisingEdge(dut.clk_i)
        silent += 1
        if ready and dut.result_valid_o.value:
            silent = 0
            scoreboard.check_result(Beat(Header.unpack(int(dut.result_header_o.value)),
                                         int(dut.result_data_o.value).to_bytes(width, "little")))
    scoreboard.check_drained()
    assert scoreboard.results == beats, "the engine stopped taking operands"
    cocotb.log.info("PASSED: %d beats match the reference", beats)
