# One RoCE flow, with a block on its way out of the switch. 64 bytes at 1 GHz are 512 Gb/s.
weft: 1
fabric: roce
topology: {kind: star, hosts: 2}
link: {rate: 400Gb/s}
rtl_link: {between: [switch0, host1], clock: 1GHz}
workload: {kind: flows, flows: [{src: 0, dst: 1, size: 4MiB}]}
sim: {payload: true}
