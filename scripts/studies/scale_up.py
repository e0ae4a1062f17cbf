"""The experts' traffic of one decode step, on each scale-up protocol at the same rate."""

from collections.abc import Mapping

from studies.kit.picture import Axis, Bars, Picture
from studies.kit.study import Report
from studies.kit.sweeps import Points, Sweep
from studies.kit.table import table

TOKENS = ["1", "16", "128"]
CASES = {"NVLink, as fitted": ["server.fabric=nvlink"],
         "NVLink, 32 B": ["server.fabric=nvlink", "server.header=32B", "server.latency=470ns"],
         "SUE": ["server.fabric=sue"],
         "ESUN": ["server.fabric=esun"],
         "UALink": ["server.fabric=ualink"],
         "SUE, unpacked": ["server.fabric=sue", "server.frame=0"]}
SWEEPS = [Sweep(f"case{index}", "scale-up.yaml", {"workload.sequence": TOKENS}, settings)
          for index, settings in enumerate(CASES.values())]


def report(sweeps: Mapping[str, Points]) -> Report:
    times = {label: [sweeps[sweep.name].where({"workload.sequence": tokens}).mean("job_mean_ns")
                     / 1e3 for tokens in TOKENS] for label, sweep in zip(CASES, SWEEPS)}
    bars = Bars("A dispatch and a combine, on 64 GPUs", list(CASES), Axis("Time (us)"),
                {f"batch of {tokens}": [own[place] for own in times.values()]
                 for place, tokens in enumerate(TOKENS)})
    rows = [[label, *(f"{time:.1f}" for time in own)] for label, own in times.items()]
    return Report(Picture([bars]), {"times": table(["us, by tokens on each GPU", *TOKENS], rows)})
