"""Weft's reference models, through ctypes. A bad argument raises ValueError."""

import ctypes
import weakref
from collections.abc import Sequence
from ctypes import byref, c_char_p, c_int, c_size_t, c_uint32, c_uint64, c_void_p
from enum import IntEnum, IntFlag
from pathlib import Path
from typing import NamedTuple

_library = ctypes.CDLL(str(Path(__file__).resolve().with_name("libweft_reference.so")))
_library.weft_ref_error.restype = c_char_p
_BAD_ARGUMENT = 1


def _check(status: int) -> None:
    if status != 0:
        kind = ValueError if status == _BAD_ARGUMENT else RuntimeError
        raise kind(_library.weft_ref_error().decode())


def _unsigned(value: int, bits: int) -> int:
    """ctypes would wrap a value that does not fit."""
    if not 0 <= value < 1 << bits:
        raise ValueError(f"{value} is not an unsigned number of {bits} bits")
    return value


class DataType(IntEnum):
    """The codes of the reduction engine's header."""
    FP64 = 0
    FP32 = 1
    FP16 = 2
    BF16 = 3
    FP8E4M3 = 4
    FP8E5M2 = 5
    INT8 = 6
    INT16 = 7
    INT32 = 8
    INT64 = 9
    UINT8 = 10
    UINT16 = 11
    UINT32 = 12
    UINT64 = 13


class Op(IntEnum):
    SUM = 0
    MIN = 1
    MAX = 2
    AND = 3
    OR = 4
    XOR = 5


class Flags(IntFlag):
    """IEEE 754's exception flags. Only sums of floats raise any."""
    INVALID = 1
    OVERFLOW = 2
    INEXACT = 4


def size_of(data_type: DataType) -> int:
    """The bytes in one element."""
    size = c_int()
    _check(_library.weft_ref_size_of(DataType(data_type), byref(size)))
    return size.value


def _reduce(data_type: DataType, op: Op, operands: Sequence[bytes]) -> tuple[bytes, Flags]:
    buffers = [memoryview(operand).tobytes() for operand in operands]
    length = max(map(len, buffers), default=0)
    if any(len(buffer) != length for buffer in buffers):
        raise ValueError("the operands' lengths differ")
    result, flags = ctypes.create_string_buffer(length), c_int()
    _check(_library.weft_ref_reduce(
        DataType(data_type), Op(op), (c_char_p * len(buffers))(*buffers), c_size_t(len(buffers)),
        c_size_t(length), result, byref(flags)))
    return result.raw, Flags(flags.value)


def reduce(data_type: DataType, op: Op, operands: Sequence[bytes]) -> bytes:
    """Combines a beat or a segment of each child. Elements are little-endian."""
    return _reduce(data_type, op, operands)[0]


def exception_flags(data_type: DataType, op: Op, operands: Sequence[bytes]) -> Flags:
    """The flags that any element raises in reduce()."""
    return _reduce(data_type, op, operands)[1]


def reduce_element(data_type: DataType, op: Op, operands: Sequence[int]) -> int:
    """Combines one element of each child, given as a bit pattern."""
    words = (c_uint64 * len(operands))(*(_unsigned(operand, 64) for operand in operands))
    result = c_uint64()
    _check(_library.weft_ref_reduce_element(
        DataType(data_type), Op(op), words, c_size_t(len(words)), byref(result), None))
    return result.value


class Verdict(IntEnum):
    EXPECTED = 0
    EARLY = 1
    DUPLICATE = 2
    EARLY_DUPLICATE = 3
    BEYOND_WINDOW = 4


class Answer(NamedTuple):
    verdict: Verdict
    expected: int  # the cumulative PSN after this packet
    advance: int  # how far that moved
    completions: int  # of messages that are now whole, with all before them
    acknowledge: bool  # it passed an early packet that had asked for an ACK


class Tracker:
    """One connection of the NIC's reorder tracker, with PSNs of 24 bits."""

    def __init__(self, first_psn: int = 0) -> None:
        self._handle = c_void_p()
        _check(_library.weft_ref_tracker_new(_unsigned(first_psn, 24), byref(self._handle)))
        weakref.finalize(self, _library.weft_ref_tracker_free, self._handle)

    def track(self, psn: int, *, window: int, psns: int = 1, accept: bool = True,
              ack_request: bool = False, completes: bool = False) -> Answer:
        """The arguments are the fields of weft_ref_packet, in reference.h."""
        fields = psn, psns, window, accept, ack_request, completes
        packet = (c_uint32 * len(fields))(*(_unsigned(field, 32) for field in fields))
        answer = (c_uint32 * len(Answer._fields))()
        _check(_library.weft_ref_track(self._handle, packet, answer))
        verdict, expected, advance, completions, acknowledge = answer
        return Answer(Verdict(verdict), expected, advance, completions, bool(acknowledge))
