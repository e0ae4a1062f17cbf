"""Tests the installed package."""

import os
import unittest
from pathlib import Path

import numpy

import weft

FLOW = {"topology": {"kind": "direct"}, "sim.detail": "loose",
        "workload": {"flows": [{"src": 0, "dst": 1, "size": "1GiB"}]}}


def time_ns(gigabits):
    return 2**30 * 8 / gigabits * 4138 / 4096


class Package(unittest.TestCase):
    def test_run_gives_typed_results_and_frames(self):
        results = weft.run(FLOW, {"link.rate": "400G"})
        self.assertEqual(results.totals.delivered_bytes, 2**30)
        self.assertAlmostEqual(results.flows.finish_ns[0] / time_ns(400), 1, 3)
        self.assertTrue(results.collectives.empty)

    def test_paths_stay_text_and_follow_the_working_directory(self):
        Path("-a, b; $(c): d.cm").write_text("Nodes 2\nConnections 1\n0->1 start 0 size 64\n")
        results = weft.run({"topology.kind": "direct", "workload.file": Path("-a, b; $(c): d.cm")})
        self.assertEqual(results.totals.delivered_bytes, 64)
        Path("-s.yaml").write_text("{weft: 1, topology: {kind: direct}, workload: {kind: barrier}}")
        self.assertEqual(weft.run("-s.yaml", out="kept").status, "complete")
        self.assertIn("report.html", os.listdir("kept"))

    def test_sweep_has_a_row_for_each_point(self):
        swept = weft.sweep(FLOW, {"link.rate": ["100G", "200G"],
                                  "nic.queue_pairs": numpy.arange(1, 3)}, seeds=[7])
        self.assertEqual(list(swept.points.seed), [7] * 4)
        self.assertEqual(list(swept.points["nic.queue_pairs"]), [1, 2, 1, 2])
        self.assertAlmostEqual(swept.points.finish_ns[2] / time_ns(200), 1, 3)

    def test_search_gives_a_design_that_runs(self):
        def least(limit):
            return weft.search(FLOW, {"link.rate": "100G..800G:100G"}, minimise="link.rate",
                               require=f"finish_ns<={limit}")
        best = least(time_ns(250)).best
        self.assertAlmostEqual(weft.run(FLOW, best).finish_ns / time_ns(300), 1, 3)
        self.assertIsNone(least(1).best)

    def test_refusals_failures_and_warnings_reach_the_caller(self):
        with self.assertRaisesRegex(weft.InputError, "did you mean link.rate"):
            weft.run(FLOW, {"link.rat": 1})
        with self.assertRaises(weft.RunFailed) as failure:
            weft.run(FLOW, {"faults": [{"link": ["host0", "host1"], "state": "down"}]})
        self.assertEqual(failure.exception.results.totals.delivered_bytes, 0)
        with self.assertWarnsRegex(UserWarning, "extrapolation"):
            weft.run(FLOW, {"link.rate": "3.2T"})


unittest.main()
