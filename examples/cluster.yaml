# For weft launch: 32 hosts under four leaves.
weft: 1
fabric: infiniband-ndr
topology: {kind: fat-tree, hosts: 32, tiers: 2, radix: 16}
