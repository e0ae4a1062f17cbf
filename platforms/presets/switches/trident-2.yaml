title: Broadcom Trident II (32 x 40G), the switch of the DCQCN testbed
network: {value: ethernet, published: "the product's name"}
ports: {value: 32, published: "Zhu et al., SIGCOMM 2015"}
rate: {value: 40Gb/s, published: "Zhu et al., SIGCOMM 2015"}
switch.buffer: {value: 12MB, published: "Zhu et al., SIGCOMM 2015"}
switch.slices: {value: 1, assumed: "any port can use the whole buffer"}
switch.cell: {value: 208B, assumed: "as recalled, not checked"}
switch.latency: {value: 550ns, assumed: "the vendor's claim as recalled, not checked"}
switch.clock: {value: 720MHz, assumed: "gives the recalled 1.44 billion packets a second"}
pipes: {value: 2, assumed: "as recalled"}
