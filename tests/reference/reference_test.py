#!/usr/bin/python3
"""The reference library from Python and from SystemVerilog, and both examples' scoreboards."""

import ctypes
import functools
import math
import os
import platform
import random
import re
import resource
import struct
import subprocess
import unittest
from ctypes import byref, c_size_t, c_uint64

import weft_reference
from reduce_scoreboard import Beat, Header, Scoreboard
from weft_reference import (DataType, Flags, Op, Tracker, Verdict, exception_flags, reduce,
                            reduce_element, size_of)

library = weft_reference._library


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True).stdout


class Library(unittest.TestCase):
    def test_exports_only_its_own_functions_and_needs_no_systemc(self):
        names = output_of("nm", "-D", "--defined-only", "-j", library._name).split()
        self.assertIn("weft_ref_reduce", names)
        self.assertEqual([name for name in names if not name.startswith("weft_ref_")], [])
        self.assertNotRegex(output_of("readelf", "-d", library._name), "libsystemc|libfmt|libasan")

    def test_bad_arguments_give_a_status_and_a_message_and_no_result(self):
        words, result = (c_uint64 * 2)(1, 2), c_uint64(77)
        nulls, two, out = (ctypes.c_void_p * 2)(), c_size_t(2), byref(result)
        element, packet = library.weft_ref_reduce_element, struct.pack("6I", *[1] * 6)
        for message, function, *arguments in [
                ("14 is not a type", element, 14, 0, words, two, out, None),
                ("-1 is not a type", library.weft_ref_size_of, -1, out),
                ("6 is not an operation", element, 1, 6, words, two, out, None),
                ("operands is null", element, 1, 0, None, two, out, None),
                ("result is null", element, 1, 0, words, two, None, out),
                ("an operand is null", library.weft_ref_reduce, 6, 0, nulls, two, two, out, None),
                ("at most 8 bytes", library.weft_ref_pop, 6, 0, 9, out, None),
                ("first_psn is 16777216", library.weft_ref_tracker_new, 1 << 24, out),
                ("tracker is null", library.weft_ref_track, None, packet, out)]:
            self.assertEqual(function(*arguments), 1, message)
            self.assertIn(message, library.weft_ref_error().decode())
            self.assertEqual(result.value, 77)

    def test_the_result_may_replace_an_operand(self):
        one, tiny, flags = c_uint64(0x3c00), c_uint64(0x1001), ctypes.c_int()  # 1, and 0.5005 ulp
        operands = (ctypes.c_void_p * 2)(ctypes.addressof(one), ctypes.addressof(tiny))
        library.weft_ref_reduce(DataType.FP16, Op.SUM, operands, c_size_t(2), c_size_t(2),
                                byref(one), byref(flags))
        self.assertEqual((one.value, flags.value), (0x3c01, Flags.INEXACT))

    @unittest.skipUnless(platform.machine() == "x86_64", "FE_UPWARD is given for x86-64")
    def test_ignores_and_keeps_the_callers_rounding(self):
        libm, upward = ctypes.CDLL("libm.so.6"), 0x800
        libm.fesetround(upward)
        self.addCleanup(libm.fesetround, 0)
        self.assertEqual(reduce_element(DataType.FP32, Op.SUM, [0x3f800000, 1]), 0x3f800000)
        self.assertEqual(libm.fegetround(), upward)


class Reductions(unittest.TestCase):
    def test_each_code_is_its_type(self):
        ones_and_twos = {
            DataType.FP64: (0x3ff << 52, 0x400 << 52), DataType.FP32: (0x3f800000, 0x40000000),
            DataType.FP16: (0x3c00, 0x4000), DataType.BF16: (0x3f80, 0x4000),
            DataType.FP8E4M3: (0x38, 0x40), DataType.FP8E5M2: (0x3c, 0x40)}
        for data_type, (one, two) in ones_and_twos.items():
            self.assertEqual(reduce_element(data_type, Op.SUM, [one, one]), two)
        for data_type in set(DataType) - set(ones_and_twos):
            bits = int(data_type.name.split("INT")[1])
            top, least = (1 << bits) - 1, 1 if data_type.name[0] == "U" else (1 << bits) - 1
            self.assertEqual(size_of(data_type), bits // 8)
            self.assertEqual(reduce_element(data_type, Op.MIN, [1, top]), least)

    def test_each_code_is_its_operation(self):
        self.assertEqual([reduce_element(DataType.UINT8, op, [12, 10]) for op in Op],
                         [22, 10, 12, 8, 14, 6])

    def test_sums_are_pythons_in_child_order(self):
        stream = random.Random(1)
        for children in (1, 2, 3, 8, 5000):
            rows = [[stream.uniform(-1, 1) * 2 ** stream.randrange(40) for _ in range(9)]
                    for _ in range(children)]
            sums = rows[0]
            for row in rows[1:]:
                sums = [a + b for a, b in zip(sums, row)]
            operands = [struct.pack("<9d", *row) for row in rows]
            self.assertEqual(reduce(DataType.FP64, Op.SUM, operands), struct.pack("<9d", *sums))

    def test_exception_flags(self):
        for values, flags in [((1, 2), 0), ((1e8, 1), Flags.INEXACT),
                              ((3e38, 3e38), Flags.OVERFLOW | Flags.INEXACT),
                              ((math.inf, -math.inf), Flags.INVALID)]:
            operands = [struct.pack("<3f", 0, value, 0) for value in values]
            self.assertEqual(exception_flags(DataType.FP32, Op.SUM, operands), flags)

    def test_bad_arguments_raise(self):
        for message, function, *arguments in [
                ("xor is for integers", reduce_element, DataType.FP32, Op.XOR, [1]),
                ("one or more operands", reduce, DataType.FP32, Op.SUM, []),
                ("whole number of elements", reduce, DataType.FP32, Op.SUM, [b"123"]),
                ("lengths differ", reduce, DataType.INT8, Op.SUM, [b"12", b"1"]),
                ("operand 1 is 0x100", reduce_element, DataType.INT8, Op.SUM, [1, 256]),
                ("-1 is not an unsigned", reduce_element, DataType.INT64, Op.SUM, [-1]),
                ("not a valid DataType", reduce_element, 1 << 32, Op.SUM, [1])]:
            self.assertRaisesRegex(ValueError, message, function, *arguments)


class Tracking(unittest.TestCase):
    def test_each_verdict_across_the_wrap(self):
        last = (1 << 24) - 1
        track = functools.partial(Tracker(last).track, window=4)
        self.assertEqual(track(1, accept=False), (Verdict.EARLY, last, 0, 0, False))
        self.assertEqual(track(1, completes=True), (Verdict.EARLY, last, 0, 0, False))
        self.assertEqual(track(1, ack_request=True), (Verdict.EARLY_DUPLICATE, last, 0, 0, False))
        self.assertEqual(track(3), (Verdict.BEYOND_WINDOW, last, 0, 0, False))
        self.assertEqual(track(last, psns=2, completes=True), (Verdict.EXPECTED, 2, 3, 2, True))
        self.assertEqual(track(last), (Verdict.DUPLICATE, 2, 0, 0, False))

    def test_a_refused_packet_changes_nothing(self):
        tracker = Tracker()
        for message, fields in [("psn is 16777216", {"psn": 1 << 24}), ("psns is 0", {"psns": 0}),
                                ("window is 8388609", {"window": (1 << 23) + 1})]:
            with self.assertRaisesRegex(ValueError, message):
                tracker.track(**{"psn": 0, "window": 4, **fields})
        self.assertEqual(tracker.track(0, window=4).expected, 1)


# What each scoreboard says about the same traffic.
FAULTS = ["tag 4: lane 1: UINT8 SUM of 01 03: expected 04, actual 05",
          "tag 4: 0000000000010406 is not zero after 2 bytes",
          "tag 4: header: expected 0110010a, actual 0110008a",
          "tag 5: bad operand headers gave no error",
          "tag 6: a result came before child 0's operand",
          "1 beats of child 1 have no result"]


class SystemVerilog(unittest.TestCase):
    def run_with(self, *plusargs):
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # Verilator aborts at $fatal
        return output_of(os.environ["DPI_TEST"], *plusargs)

    def test_package_and_scoreboard(self):
        output = self.run_with("+verilator+error+limit+100")
        self.assertIn(f"5000 ones: {struct.pack('>f', 5000).hex()}\n", output)
        elements = struct.unpack("<11H", bytes(range(100, 122)))
        tripled = struct.pack("<11H", *(3 * element % 65536 for element in elements))
        self.assertIn(f"segment: {tripled.hex()}\n", output)
        self.assertIn("invalid 0, overflow 1, inexact 1\n", output)  # FP8 saturates at 448
        self.assertIn("EARLY: expects ffffff, advance 0, completions 0, acknowledge 0\n"
                      "EXPECTED: expects 2, advance 3, completions 2, acknowledge 1\n", output)
        self.assertEqual(re.findall(r"board\.report: (.*)", output), FAULTS)

    def test_a_bad_argument_is_fatal(self):
        output = self.run_with("+no_operands")
        self.assertIn("weft_reference_pkg: a reduction needs one or more operands", output)
        self.assertNotIn("5000 ones", output)


def beat(tag, data, length=2, error=0):
    return Beat(Header(DataType.UINT8, Op.SUM, length, 1, error, tag), data.to_bytes(8, "little"))


class PythonScoreboard(unittest.TestCase):
    def setUp(self):
        self.board = Scoreboard(2)

    def offer(self, *operands):
        for child, operand in enumerate(operands):
            self.board.add_operand(child, operand)

    def fault(self, check, *arguments):
        with self.assertRaises(AssertionError) as caught:
            check(*arguments)
        return str(caught.exception)

    def test_tags_may_finish_out_of_order(self):
        self.offer(beat(1, 0x0102), beat(2, 0x0a0b))
        self.offer(beat(2, 0x1010), beat(1, 0x0304))
        self.offer(beat(1, 0xff01), beat(1, 0x0201))
        self.offer(beat(3, 0, 9), beat(3, 0, 9))
        for result in beat(3, 0x77, 9, 1), beat(2, 0x1a1b), beat(1, 0x0406), beat(1, 0x0102):
            self.board.check_result(result)
        self.board.check_drained()
        self.assertEqual(self.board.results, 4)

    def test_each_check_fires(self):
        for _ in range(3):
            self.offer(beat(4, 0x0102), beat(4, 0x0304))
        self.offer(beat(5, 0, 1), beat(5, 0, 2))
        self.board.add_operand(1, beat(6, 0))
        results = beat(4, 0x0506), beat(4, 0x010406), beat(4, 0x0406, 1), beat(5, 0, 1), beat(6, 0)
        faults = [self.fault(self.board.check_result, result) for result in results]
        self.assertEqual([*faults, self.fault(self.board.check_drained)], FAULTS)


if __name__ == "__main__":
    unittest.main()
