# Two leaves of three hosts under one spine, which needs fan-ins of 3 and 2.
weft: 1
topology: {kind: fat-tree, hosts: 6, tiers: 2, radix: 6}
reduction: {engine: lockstep}
workload: {kind: allreduce, algorithm: sharp, size: 64KiB, type: bf16, op: min, library: none}
sim: {payload: true}
