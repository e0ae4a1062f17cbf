# A step of Llama 3.1 70B, sharded over 8 servers of 8 H100 with a 400G NIC each.
weft: 1
topology: {kind: fat-tree, hosts: 64, tiers: 2, radix: 16}
server: {gpus: 8}
gpu: {chip: h100}
link: {rate: 400Gb/s}
workload: {kind: training, model: llama-3.1-70b, fsdp: 64, recompute: full}
sim: {detail: loose}
