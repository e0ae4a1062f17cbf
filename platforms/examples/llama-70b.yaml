# One step of Llama 3.1 70B on 1,024 GPUs, loosely timed.
weft: 1
fabric: infiniband-ndr
topology: {kind: rail, hosts: 1024}
workload:
  kind: training
  model: llama-3.1-70b
  tensor_parallel: 8
  pipeline_parallel: 8
  ranks: 1024
  fsdp: 1  # so the other ranks are replicas
  global_batch: 256
sim: {detail: loose}
