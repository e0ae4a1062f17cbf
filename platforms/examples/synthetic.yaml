# Uniform traffic through one 16-port crossbar with input FIFOs, which block at about 60% load.
weft: 1
topology: {kind: star, hosts: 16}
switch: {architecture: crossbar, crossbar: {queues: fifo}}
workload: {kind: synthetic, pattern: uniform, load: 0.5, size: 4KiB}
