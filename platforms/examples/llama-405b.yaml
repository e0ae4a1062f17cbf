# One step of Llama 3.1 405B on 16,384 GPUs, split as Meta trained it.
# Weft warns that it is 2% over a GPU's memory; Meta also sharded the gradients.
weft: 1
fabric: infiniband-ndr
topology: {kind: rail, hosts: 16384}
gpu: {chip: h100}
workload:
  kind: training
  model: llama-3.1-405b
  tensor_parallel: 8
  pipeline_parallel: 16
  virtual_stages: 8
  data_parallel: 128
  global_batch: 2048
sim: {detail: loose}
