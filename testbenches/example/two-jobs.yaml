# Two jobs on the same three hosts, whose trees share the switch's engine.
weft: 1
topology: {kind: star, hosts: 3}
reduction: {engine: lockstep}
workload:
  library: none
  jobs:
    - {name: first, kind: allreduce, algorithm: sharp, size: 8KiB, type: bf16, hosts: 0-2}
    - {name: second, kind: allreduce, algorithm: sharp, size: 8KiB, type: fp32, hosts: 0-2}
sim: {payload: true}
