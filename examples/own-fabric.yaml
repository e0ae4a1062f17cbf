weft: 1
fabric: ultra-ethernet
topology: {kind: fat-tree, hosts: 16, tiers: 2, radix: 8}
link: {scheduler: shortest}
switch: {admission: fixed}
nic: {transport: pull, congestion: none}
workload: {kind: incast, size: 1MiB}
sim: {payload: true}
