title: Cisco Silicon One G200 (51.2 Tb/s)
left_out: "Its programmable pipeline, and Cisco's own load balancing"
network: {value: ethernet, published: "the product's name"}
ports: {value: 512, assumed: "at 100G, as recalled"}
rate: {value: 800Gb/s, assumed: "64 ports, as recalled"}
capacity: {value: 51.2Tb/s, published: "press reports"}
switch.buffer: {value: 256MiB, published: "FBOSS"}
switch.slices: {value: 1, published: "FBOSS gives its buffer as one pool"}
switch.cell: {value: 512B, published: "FBOSS"}
switch.latency: {value: 700ns, assumed: "not public; as Tomahawk 5"}
switch.clock: {value: 1.25GHz, assumed: "not public; usual for this class of chip"}
pipes: {value: 32, assumed: "not public; as Tomahawk 5"}
