title: Broadcom Tomahawk 6 (102.4 Tb/s)
network: {value: ethernet, published: "the product's name"}
ports: {value: 512, published: "at 200G, or 64 at 1.6T: press reports"}
rate: {value: 1.6Tb/s, published: "press reports of Broadcom's announcement"}
capacity: {value: 102.4Tb/s, published: "press reports of Broadcom's announcement"}
features: {value: "trimming, link-level retry, credits, CSIG, global load balancing", assumed: "press reports give all but CSIG"}
switch.buffer: {value: 264594120B, published: "629,986 cells, in FBOSS"}
switch.slices: {value: 1, published: "FBOSS gives its buffer as one pool"}
switch.cell: {value: 420B, published: "FBOSS"}
switch.latency: {value: 650ns, assumed: "600 to 700 ns, as recalled"}
switch.clock: {value: 1.2GHz, assumed: "not public; with 32 pipes it gives 38 billion packets a second, the half of Tomahawk Ultra's that Broadcom implies"}
pipes: {value: 32, assumed: "its ports are numbered in 32 groups of 3.2 Tb/s in SONiC"}
dlb.interval: {value: 250ns, assumed: "not public; SAI's default of 16us is too slow to balance single packets"}
dlb.idle_time: {value: 256us, published: "SAI's default"}
dlb.table: {value: 512, published: "SAI's default"}
