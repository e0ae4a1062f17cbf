# One layer of DeepSeek-V3's decode, with its experts on 64 GPUs of one rack.
weft: 1
topology: {kind: fat-tree, hosts: 64}
server: {gpus: 64}
gpu: {chip: gb200}
workload: {kind: experts, model: deepseek-v3, precision: fp8, dispatcher: deepep-low-latency, skew: 1}
