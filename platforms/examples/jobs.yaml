# Two jobs share the leaves. Each has a streaming tree for its large collectives, and a low-latency
# tree for its small ones. NCCL gives SHARP only all-reduces, so these have no library.
weft: 1
fabric: infiniband
topology: {kind: fat-tree, hosts: 16, tiers: 2, radix: 8}
workload:
  library: none
  collectives:
    - {job: a, hosts: "0-1,4-5,8-9", algorithm: sharp, kind: broadcast, size: 1MiB}
    - {job: a, hosts: "0-1,4-5,8-9", algorithm: sharp, kind: allreduce, size: 4MiB, type: bf16}
    - {job: a, hosts: "0-1,4-5,8-9", algorithm: sharp, kind: barrier}
    - {job: b, hosts: "2-3,6-7,12-15", algorithm: sharp, kind: reducescatter, size: 4MiB}
    - {job: b, hosts: "2-3,6-7,12-15", algorithm: sharp, kind: reduce, size: 256, op: max, root: 3}
sim: {payload: true}
