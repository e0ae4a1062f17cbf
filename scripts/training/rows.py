"""Published training runs, as scenarios."""

import dataclasses
import json
import re
from pathlib import Path
from typing import Any

from validation import runs

# Each GPU's fabric, and the GPUs that a job uses of a scale-up domain.
SYSTEMS = {"a100": ("infiniband-hdr", 8), "h100": ("infiniband-ndr", 8),
           "b200": ("infiniband-ndr", 8), "b300": ("infiniband", 8),
           "gb200": ("infiniband-ndr", 64), "gb300": ("infiniband", 64)}
MODELS = [(r"llama.*405b", "Llama", "llama-3.1-405b"), (r"llama.*70b", "Llama", "llama-3.1-70b"),
          (r"llama.*8b", "Llama", "llama-3.1-8b"), (r"gpt(-3)? \d", "GPT", "gpt-3-175b"),
          (r"deepseekv3", "DeepSeek-V3", "deepseek-v3"), (r"qwen3_30b", "Qwen3", "qwen3-30b-a3b"),
          (r"qwen3_235b", "Qwen3", "qwen3-235b-a22b"), (r"mpt", "MPT", "gpt-3-175b")]
MPT_SHAPES = {"1b": (2048, 24), "3b": (2560, 32), "7b": (4096, 32), "13b": (5120, 40),
              "30b": (7168, 48), "70b": (8192, 80)}
KEYS = {"tp": "tensor_parallel", "pp": "pipeline_parallel", "cp": "context_parallel",
        "ep": "expert_parallel", "vp": "virtual_stages", "seq_len": "sequence",
        "vocab": "vocabulary", **{name: name for name in (
            "micro_batch", "global_batch", "layers", "hidden", "heads")}}


@dataclasses.dataclass(frozen=True)
class Row:
    family: str
    title: str
    chip: str
    gpus: int
    series: str
    seconds: float
    settings: tuple[str, ...]
    kin: str  # the same for rows that differ only in their count of replicas

    def simulate(self, *more: str) -> float:
        return float(runs.run([*self.settings, *more])["jobs"][0]["mean_ns"]) / 1e9


def workload_of(run: dict[str, Any], model: str) -> dict[str, Any]:
    keys = {"kind": "training", "model": model, "fsdp": run.get("fsdp") or 1, "ranks": run["gpus"],
            "precision": "fp8" if "FP8" in run["precision"] else "bf16",
            **{key: run[field] for field, key in KEYS.items() if run.get(field)}}
    recompute = run.get("recompute", "")
    if recompute in ("full", "True"):
        keys["recompute"] = "full"
    if recompute.startswith("selective"):
        keys["recompute"] = "selective"
    if run["series"] == "megatron-2022":
        keys["sequence_parallel"] = "sequence" in recompute
    if run["series"] == "megatron-bridge-26.08":  # as its published recipes say
        keys |= {"cuda_graph": True, "expert_overlap": True}
    if run.get("ep"):
        keys["skew"] = 1
    if run["model"].startswith("MPT"):
        hidden, layers = MPT_SHAPES[run["model"].split()[1]]
        keys |= {"hidden": hidden, "layers": layers, "heads": hidden // 128, "vocabulary": 50368}
    return keys


def row_of(run: dict[str, Any]) -> Row | None:
    """None for a model or a precision that Weft lacks, or if the source leaves out a setting."""
    known = [entry for entry in MODELS if re.match(entry[0], run["model"].lower())]
    if not known or "FP4" in run["precision"] or not run["micro_batch"] or not run["seq_len"]:
        return None
    _, family, model = known[0]
    chip, gpus = run["gpu"].lower().split("_")[0], run["gpus"]
    fabric, domain = SYSTEMS[chip]
    keys = workload_of(run, model)
    tokens = run["global_batch"] * run["seq_len"]
    topology = (f"{{kind: rail, hosts: {gpus}}}" if gpus > domain == 8 else
                f"{{kind: fat-tree, hosts: {gpus}}}")
    settings = (f"fabric={fabric}", f"topology={topology}", f"gpu.chip={chip}",
                f"server.gpus={min(domain, gpus)}", "sim.detail=loose", "sim.packet_budget=0",
                f"workload={json.dumps(keys)}")
    each = {**keys, "ranks": 0, "fsdp": keys["fsdp"] > 1, "global_batch": tokens / gpus}
    return Row(family, f"{run['model']}, {run['precision']}", chip, gpus, run["series"],
               run["step_time_s"] or tokens / gpus / run["tokens_per_s_per_gpu"], settings,
               json.dumps([chip, run["series"], run["precision"], each]))


def load(path: Path) -> list[Row]:
    return [row for run in json.loads(path.read_text()) if (row := row_of(run))]
