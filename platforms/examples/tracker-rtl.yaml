# Sprayed packets, 1% loss and PSNs that wrap, with every NIC's reorder tracker checked against its RTL.
weft: 1
fabric: spectrum-x
topology: {kind: fat-tree, hosts: 16, tiers: 2, radix: 8}
link: {loss: 0.01}
nic: {tracker: lockstep, first_psn: 16777116}
workload: {kind: permutation, size: 1MiB}
