"""What a scorecard costs, for a cluster of the size that is put out to tender."""

from benchmarks.bench import ROOT, Bench, say

FABRICS = "infiniband,roce,spectrum-x,ultra-ethernet"


def accept(bench: Bench) -> None:
    usage = bench.once([str(bench.weft), "accept", "--fabrics", FABRICS,
                        str(ROOT / "platforms" / "examples" / "tender.yaml")])
    say(f"1,024 GPUs on four fabrics: {usage.wall_seconds:.0f} s, {usage.mebibytes:,.0f} MiB",
        bench.judge("ten minutes", usage.wall_seconds <= 600))
