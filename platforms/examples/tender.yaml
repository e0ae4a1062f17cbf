# 128 servers of 8 GPUs, for `weft accept`. The figures are placeholders: put in your own quotes.
weft: 1
topology: {kind: fat-tree, hosts: 1024, tiers: 2, radix: 64}
server: {gpus: 8}
link: {medium: pluggable}
workload: {kind: permutation, size: 4KiB}
bill:
  quantum-x800: {price: 40000, watts: 900}
  spectrum-4: {price: 40000, watts: 900}
  tomahawk-6: {price: 40000, watts: 900}
  connectx-8: {price: 2000, watts: 50}
  uec-800: {price: 2000, watts: 50}
  fibre: {price: 100}
  pluggable: {price: 1000}
