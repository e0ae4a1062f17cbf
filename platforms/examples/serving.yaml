# Llama 3.1 70B on two servers of H100: one prefills, and the other decodes.
weft: 1
fabric: infiniband-ndr
topology: {kind: rail, hosts: 16}
gpu: {chip: h100}
workload:
  kind: inference
  model: llama-3.1-70b
  tensor_parallel: 8
  prompt: 2048
  output: 256
  requests: 500
  request_rate: 5
sim: {detail: loose}
