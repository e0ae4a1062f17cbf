# A checkpoint is written while a job reduces its gradients. Try front_end.fabric=roce.
weft: 1
fabric: spectrum-x
topology: {kind: fat-tree, hosts: 16, tiers: 2, radix: 8}
link: {rate: 400Gb/s}
workload:
  library: none
  jobs:
    - {name: train, kind: allreduce, size: 16MiB, hosts: 0-7}
    - {name: save, kind: checkpoint, network: front-end, size: 32MiB, hosts: 0-7, storage: 8-15}
