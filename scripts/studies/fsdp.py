"""A step of Llama 3.1 70B under FSDP, on several fabrics and at several lengths of sequence."""

from collections.abc import Mapping

from studies.kit.picture import Axis, Bars, Picture
from studies.kit.study import Report
from studies.kit.sweeps import Points, Sweep
from studies.kit.table import table

SEQUENCES = ["512", "1024", "2048", "4096", "8192"]
CASES = {"InfiniBand": ["fabric=infiniband-ndr"],
         "Spectrum-X": ["fabric=spectrum-x"],
         "RoCE on rails": ["fabric=roce", "topology.kind=rail"],
         "RoCE, tuned": ["fabric=roce-pfc"],
         "RoCE": ["fabric=roce"],
         "TCP": ["fabric=tcp"],
         "TCP, 2 cores a NIC": ["fabric=tcp", "host.cores=2"]}
SWEEPS = [Sweep(f"case{index}", "fsdp.yaml", {"workload.sequence": SEQUENCES}, settings)
          for index, settings in enumerate(CASES.values())]


def report(sweeps: Mapping[str, Points]) -> Report:
    times = {label: [sweeps[sweep.name].where({"workload.sequence": length}).mean("job_mean_ns")
                     for length in SEQUENCES] for label, sweep in zip(CASES, SWEEPS)}
    best = times["InfiniBand"]
    ratios = {label: [time / base for time, base in zip(own, best)] for label, own in times.items()}
    bars = Bars("A whole step, on 64 GPUs", list(CASES), Axis("Time / InfiniBand's"),
                {f"{SEQUENCES[place]} tokens": [own[place] for own in ratios.values()]
                 for place in (1, 3)},
                {"claimed for RoCE: 1.31": 1.31, "claimed for TCP: 2.1": 2.1}, "")
    rows = [["InfiniBand, s", *(f"{time / 1e9:.2f}" for time in best)],
            *([label, *(f"{ratio:.2f}" for ratio in own)]
              for label, own in list(ratios.items())[1:])]
    return Report(Picture([bars]), {"steps": table(["Tokens for each GPU", *SEQUENCES], rows)})
