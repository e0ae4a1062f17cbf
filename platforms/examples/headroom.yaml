# An incast that fills a switch's buffer, so that PFC pauses each sender over a long cable.
# docs/guide/search.md searches it for the least switch.headroom that drops nothing.
weft: 1
fabric: roce-pfc
topology: {kind: star, hosts: 17}
link: {rate: 400Gb/s, latency: 1.5us}
switch: {buffer: 16MiB}
workload: {kind: incast, size: 2MiB}
