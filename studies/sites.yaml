# Eight hosts at each of two sites.
weft: 1
fabric: spectrum-x
topology: {kind: star, hosts: 16, sites: 2, site_cables: 1}
link: {rate: 400Gb/s}
workload: {kind: allreduce, algorithm: ring, size: 256MiB}
