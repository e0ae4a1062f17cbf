# One switch of 64 ports at 1.6T, under bursts of full-sized packets to random ports.
weft: 1
fabric: roce-pfc
topology: {kind: star, hosts: 64}
link: {rate: 1.6T}
switch: {chip: tomahawk-6}
workload:
  kind: synthetic
  pattern: uniform
  size: 4KiB
  load: 0.85
  arrivals: on-off
  burst: 8
  tolerance: 0.05
