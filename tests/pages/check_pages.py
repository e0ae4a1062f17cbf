#!/usr/bin/env python3
"""Opens the reports that weft writes in headless Chromium. Usage: check_pages.py WEFT [TEST...]"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
sys.dont_write_bytecode = True
sys.path.insert(0, str(ROOT / "scripts"))
from browser import Browser, find_chromium  # noqa: E402

SKIPPED = 77
MARKUP = "</script><img src=x onerror=alert(1)><!--\"'&amp;\\"
STAR = {"topology": {"kind": "star", "hosts": 4}, "workload": {"kind": "incast", "size": "256KiB"}}

# For each canvas: its axes' titles, and the number of coloured pixels between the axes.
CHARTS = """[...document.querySelectorAll("canvas")].map(canvas => {
  const chart = Chart.getChart(canvas);
  if (!chart) return {title: "?", axes: [], coloured: 0};
  const {left, top, width, height} = chart.chartArea;
  const pixels = chart.ctx.getImageData(left - 4, top - 4, width + 8, height + 8).data;
  let coloured = 0;
  for (let at = 0; at < pixels.length; at += 4) {
    const channels = [pixels[at], pixels[at + 1], pixels[at + 2]];
    if (pixels[at + 3] > 99 && Math.max(...channels) - Math.min(...channels) > 60) ++coloured;
  }
  return {
    title: canvas.closest(".card").querySelector("h3").textContent, coloured,
    axes: Object.values(chart.scales).map(({type, options: {title}}) =>
      ({type, title: title.display ? title.text : ""})),
    series: Object.fromEntries(chart.data.datasets.map(series => [series.label, series.data])),
  };
})"""


class Pages(unittest.TestCase):
    weft: str
    browser: Browser

    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.page = self.folder / "out" / "report.html"

    def scenario(self, keys: dict[str, Any], name: str = "s.yaml") -> str:
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(json.dumps({"weft": 1, **keys}))
        return name

    def write_page(self, *words: str, status: int = 0) -> None:
        done = subprocess.run([self.weft, *words, "--out", "out"], cwd=self.folder,
                              capture_output=True, check=False)
        self.assertEqual(done.returncode, status, done.stderr)

    def faults_of_page(self, width: int = 1200, dark: bool = False) -> list[str]:
        """What no page may do."""
        self.browser.open(self.page, width, dark)
        self.charts = {chart["title"]: chart for chart in self.browser.evaluate(CHARTS)}
        self.text = self.browser.evaluate("document.querySelector('main')?.textContent ?? ''")
        faults = [f"error: {error}" for error in self.browser.errors]
        faults += [f"request: {url}" for url in self.browser.requests[1:]
                   if not url.startswith("data:")]
        faults += [f"text: {word}" for word in ("NaN", "undefined", "Infinity", "∞", "[object")
                   if word in self.text]
        if self.browser.evaluate("document.querySelectorAll('img, script').length") != 2:
            faults.append("markup: a name became an element")
        if self.browser.evaluate("document.documentElement.scrollWidth") > width:
            faults.append("width: the page is wider than the window")
        for title, chart in self.charts.items():
            if chart["coloured"] < 20:
                faults.append(f"blank: {title}")
            for axis in chart["axes"]:
                if not re.fullmatch(".+" if axis["type"] == "category" else r".+ \(.+\)",
                                    axis["title"]):
                    faults.append(f"no unit: {title}")
        return faults

    def look(self, *words: str, status: int = 0) -> None:
        self.write_page(*words, status=status)
        self.assertEqual(self.faults_of_page(), [])

    def json_file(self, name: str) -> Any:
        return json.loads((self.folder / "out" / name).read_bytes())

    def test_run(self) -> None:
        self.look("run", self.scenario({**STAR, "fabric": "roce"}))
        results = self.json_file("results.json")
        self.assertRegex(self.text, "^Complete in .* limited by a link")
        self.assertIn(results["why"]["limits"][0]["description"], self.text)
        self.assertLessEqual({"Deepest queue in the fabric", "Completion times", "Busiest ports",
                              "A data packet's time, by hop and stage"}, set(self.charts))
        rate = self.charts["Delivered to all hosts"]["series"]["delivered"]
        area = sum(a["y"] * (b["x"] - a["x"]) for a, b in zip(rate, rate[1:]))
        self.assertAlmostEqual(area / 8 / (3 * 256 * 1024), 1, places=3)

        self.browser.evaluate("[...document.querySelectorAll('.target')].at(-1)"
                              ".dispatchEvent(new Event('pointerenter'))")
        self.assertRegex(self.browser.evaluate("document.querySelector('.tip').innerText"),
                         r"Busiest: [\d.]+%, switch0 port 1 to host0")
        self.browser.evaluate("const box = document.querySelector('input'); box.value = 'hosts';"
                              "box.dispatchEvent(new Event('input'))")
        self.assertRegex(self.browser.evaluate("document.querySelector('.keys').innerText"),
                         r"Basis\s+topology.hosts\s+4\s+given\s+s.yaml:1")
        self.assertEqual(self.faults_of_page(width=360, dark=True), [])

    def test_loose_run_claims_nothing_that_it_does_not_model(self) -> None:
        self.look("run", self.scenario({**STAR, "fabric": "roce"}), "--set", "sim.detail=loose",
                  "--set", "workload.size=1GiB", "--set", "link.rate=800Gb/s",
                  "--set", "sim.packet_budget=0")
        self.assertIn("drops and pauses are not counted", self.text)
        steps = self.charts["Delivered to all hosts"]["series"]["delivered"]
        for step in steps[1:len(steps) * 9 // 10]:  # what samples add comes at the end
            self.assertAlmostEqual(step["y"] / 800, 1, delta=0.1)
        self.assertNotRegex(self.text, "none dropped|no pauses|Stalled")

    def test_stalled_run(self) -> None:
        self.look("run", str(ROOT / "platforms/examples/deadlock.yaml"),
                  "--set", "pfc.watchdog=0s", status=1)
        self.assertRegex(self.text, "^stalledThe run stalled")
        self.assertIn(self.json_file("results.json")["problems"][0], self.text)
        self.assertIn("Pauses", self.charts)

    def test_run_that_sends_nothing(self) -> None:
        self.look("run", self.scenario({"topology": {"kind": "star", "hosts": 2},
                                        "workload": {"kind": "allreduce", "size": 0}}))
        self.assertRegex(self.text, "^Complete in")

    def test_collectives_on_a_direct_cable(self) -> None:
        sizes = [{"kind": "allreduce", "size": size} for size in ("4KiB", "64KiB")]
        self.look("run", self.scenario({"topology": {"kind": "direct"},
                                        "workload": {"collectives": sizes}}))
        (points,) = self.charts["Bus bandwidth against size"]["series"].values()
        for point, collective in zip(points, self.json_file("results.json")["collectives"]):
            self.assertEqual(point["x"], collective["bytes"])
            self.assertAlmostEqual(point["y"] / collective["busbw_GBps"], 1, places=3)

    def test_names_stay_text(self) -> None:
        cluster = (ROOT / "tests/fixtures/topology/records.out").read_bytes()
        (self.folder / "cluster.out").write_bytes(
            cluster.replace(b"edge", b"<img/src=x/onerror=alert(1)></script>\xff"))
        keys = {"topology": {"file": str(self.folder / "cluster.out")},
                "workload": {"jobs": [{"name": f"job{MARKUP}", "kind": "allreduce", "size": 4096}]}}
        name = self.scenario(keys, MARKUP + "\u2028" + os.fsdecode(b"\xff\xc3.yaml"))
        self.look("run", name)
        self.assertIn("<img/src=x/onerror=alert(1)></script>\ufffd port ", self.text)
        self.assertIn(f"job{MARKUP}", self.text)
        self.assertIn(MARKUP, self.browser.evaluate("document.title"))
        self.page.read_bytes().decode("utf-8")

    def test_comparison(self) -> None:
        self.look("compare", self.scenario(STAR), "--fabrics", "infiniband,roce", "--seeds", "2")
        self.assertTrue(self.text.startswith(self.json_file("sweep.json")["finding"][:30]))
        self.assertEqual(list(self.charts["Completion times"]["series"]), ["infiniband", "roce"])

    def test_scorecard(self) -> None:
        self.look("accept", self.scenario(STAR), "--fabrics", "infiniband,roce", "--size", "64KiB")
        self.assertIn("7 tests of 4 hosts on 2 fabrics", self.text)
        self.assertIn("no cable joins two switches", self.text)
        self.assertFalse(self.browser.evaluate(
            "[...document.querySelectorAll('.scroll')].some(e => e.scrollWidth > e.clientWidth)"))

    def test_sweep_with_failed_points(self) -> None:
        value = "<img src=x onerror=alert(1)></script>"
        self.look("sweep", self.scenario(STAR), "--vary", "link.rate=1.6T,400G",
                  "--vary", f"switch.routing=static,{value}", status=1)
        self.assertIn(f"routing {value} (invalid)", self.text)
        headline = next(iter(self.charts.values()))
        self.assertIn("link.rate (Gb/s)", [axis["title"] for axis in headline["axes"]])
        self.assertEqual([point["x"] for point in headline["series"]["routing static"]],
                         [400, 1600])
        self.assertEqual(self.faults_of_page(width=360, dark=True), [])

    def test_synthetic_traffic(self) -> None:
        scenario = self.scenario({**STAR, "workload": {
            "kind": "synthetic", "pattern": "hot-spot", "hot_share": 1, "duration": "50us"}})
        self.look("run", scenario)
        self.assertIn("Saturated: it accepts a load of 25% where 30% is offered", self.text)
        self.look("sweep", scenario, "--vary", "workload.load=0.1,0.2,0.9")
        headline = next(iter(self.charts.values()))
        self.assertEqual([point["x"] for point in headline["series"]["mean latency"]],
                         [0.1, 0.2, 0.9])
        self.assertIn("Where a line leaves the chart", self.text)

    def test_search(self) -> None:
        self.look("search", self.scenario(STAR), "--vary", "link.rate=100G..800G:100G",
                  "--minimise", "link.rate", "--minimise", "finish_ns",
                  "--require", "flow_p99_ns<30us")
        # Three flows of 256 KiB take 31 us at 200 Gb/s, and 21 us at 300 Gb/s.
        series = self.charts["Pareto front"]["series"]
        self.assertEqual([point["x"] for point in series["infeasible"]], [100, 200])
        self.assertEqual([point["y"] for point in series["Pareto front"]],
                         [design["figures"]["finish_ns"]
                          for design in self.json_file("search.json")["front"]])
        required = self.charts["flow_p99_ns against link.rate"]["series"]["required"]
        self.assertEqual({point["y"] for point in required}, {30_000})
        self.assertEqual(self.faults_of_page(width=360, dark=True), [])

    def test_search_that_finds_nothing(self) -> None:
        self.look("search", self.scenario(STAR), "--vary", "switch.routing=static,adaptive",
                  "--minimise", "finish_ns", "--require", "finish_ns<1us", status=1)
        self.assertRegex(self.text, "^infeasibleNo design")

    def test_bench(self) -> None:
        self.look("bench", "allreduce", "--hosts", "2", "-b", "1K", "-e", "64K", "-f", "8")
        points = self.charts["Time against size"]["series"]["Weft"]
        self.assertEqual(points, [{"x": row["bytes"], "y": row["time_ns"]}
                                  for row in self.json_file("results.json")["collectives"]])

    def test_bench_shows_what_the_library_did(self) -> None:
        self.look("bench", "allreduce", "--hosts", "4", "-b", "1K", "-e", "64K", "-f", "8",
                  "--algorithm", "tree", "--set", "workload.nccl.protocol=ll128")
        rows = self.json_file("results.json")["collectives"]
        self.assertIn("nccltreell128", self.text)
        self.assertEqual(self.charts["Time against size"]["series"]["Fabric's bound"],
                         [{"x": row["bytes"], "y": row["fabric_bound_ns"]} for row in rows])
        parts = self.charts["Where the time went, against size"]["series"]
        self.assertEqual(list(parts), ["launch", "GPU", "proxy", "NVLink", "fabric"])
        for shares in zip(*parts.values()):
            self.assertAlmostEqual(sum(point["y"] for point in shares), 1)

    def test_split_under_mpi_adds_up(self) -> None:
        self.look("bench", "osu_allreduce", "--hosts", "4", "-m", "8:64")
        parts = self.charts["Where the time went, against size"]["series"]
        self.assertIn("CPU", parts)
        for shares in zip(*parts.values()):
            self.assertAlmostEqual(sum(point["y"] for point in shares), 1)

    def test_quick_bench(self) -> None:
        self.look("bench", "allreduce", "--hosts", "2", "-b", "1M", "-e", "4M", "--quick")
        self.assertEqual(len(self.charts["Time against size"]["series"]["Weft"]), 3)

    def test_run_splits_the_time_of_a_call(self) -> None:
        self.look("run", self.scenario({**STAR, "workload": {"kind": "allreduce", "size": 4096}}))
        (collective,) = self.json_file("results.json")["collectives"]
        parts = self.charts["Where a call's time went"]["series"]
        self.assertEqual({name.lower(): bar["x"] for name, (bar,) in parts.items()},
                         collective["split_ns"])
        self.assertIn("With no library the call would take", self.text)

    def test_training_has_a_timeline_and_serving_its_tokens(self) -> None:
        self.look("run", str(ROOT / "platforms" / "examples" / "tenants.yaml"),
                  "--set=workload.alone=false")
        job = self.json_file("results.json")["jobs"][0]
        self.assertEqual([bar["x"] for bar in
                          self.charts["The first step of train"]["series"]["forward"]],
                         [[span["start_ns"], span["end_ns"]] for span in job["timeline"]
                          if span["kind"] == "forward"])
        self.assertEqual(self.charts["A rank's step"]["series"]["exposed: expert"][0]["x"],
                         job["exposed_by_ns"]["expert"])
        self.assertIn("Mean time per token", self.text)

    def test_launch_draws_each_ranks_timeline(self) -> None:
        program = "ib_send_lat -n 50 -s 64 -I 0"
        self.look("launch", str(ROOT / "examples" / "verbs.yaml"),
                  "--rank", f"{program} #{MARKUP}", "--rank", f"{program} host0")
        requests = self.json_file("results.json")["programs"][0]["timeline"]
        self.assertEqual([bar["x"] for bar in self.charts["Timeline"]["series"]["wire"]],
                         [request["stages_ns"]["wire"] for request in requests])
        self.assertIn("the INLINE flag", self.text)
        self.assertIn(MARKUP, self.text)

    def test_bench_against_a_log(self) -> None:
        name = "<img src=x onerror=alert(1)>.log"
        shutil.copy(ROOT / "tests/fixtures/nccl/two_servers.log", self.folder / name)
        self.look("bench", "allreduce", "--against", name, "-e", "2K")
        self.assertIn(f"Against {name}", self.text)
        self.assertEqual(self.charts["Time against size"]["series"]["Log"],
                         [{"x": 1024, "y": 40_000}, {"x": 2048, "y": 41_000}])
        self.assertIn("Error against size", self.charts)

    def test_the_checks_fire(self) -> None:
        self.write_page("run", self.scenario(STAR))
        page = self.page.read_text()
        policy = next(line for line in page.splitlines() if "Content-Security-Policy" in line)
        unguarded = page.replace(policy, "")
        (self.folder / "out" / "other.js").write_text("")
        for broken, fault in [
            (page + "<script>document.title = 'ran'</script>", "error: .*Content Security Policy"),
            (page.replace('"why":', '"what":'), "error: TypeError"),
            (unguarded + '<script src="other.js"></script>', "request: .*other.js"),
            (page + "<img>", "markup"),
            (page + '<p style="width: 2000px">.', "width"),
            (page.replace('"fabric":', '"cloth":'), "text: undefined"),
            (unguarded.replace("title: {display: true", "title: {display: false"), "no unit"),
            (unguarded.replace("data: {datasets},", "data: {datasets: []},"), "blank"),
        ]:
            with self.subTest(fault):
                self.page.write_text(broken)
                self.assertRegex("\n".join(self.faults_of_page()), fault)


def main() -> int:
    if (chromium := find_chromium()) is None:
        print("Skipped: Chromium is not on the path; scripts/setup --test installs it.")
        return SKIPPED
    Pages.weft = str(Path(sys.argv.pop(1)).resolve())
    Pages.browser = Browser(chromium)
    try:
        return 0 if unittest.main(exit=False).result.wasSuccessful() else 1
    finally:
        Pages.browser.close()


if __name__ == "__main__":
    sys.exit(main())
