title: Broadcom Tomahawk 5 (51.2 Tb/s)
network: {value: ethernet, published: "the product's name"}
ports: {value: 256, published: "at 200G, or 64 at 800G: TechInsights"}
rate: {value: 800Gb/s, published: "press reports of Broadcom's announcement"}
capacity: {value: 51.2Tb/s, published: "press reports of Broadcom's announcement"}
switch.buffer: {value: 173268640B, published: "2 x 341,080 cells, in FBOSS"}
switch.slices: {value: 2, published: "FBOSS gives its buffer as two equal pools"}
switch.cell: {value: 254B, published: "FBOSS"}
switch.latency: {value: 700ns, assumed: "600 to 800 ns, as recalled"}
switch.clock: {value: 1.25GHz, assumed: "not public; usual for this class of chip"}
pipes: {value: 32, assumed: "its ports are numbered in 32 groups of 1.6 Tb/s in SONiC"}
dlb.interval: {value: 250ns, assumed: "not public; SAI's default of 16us is too slow to balance single packets"}
dlb.idle_time: {value: 256us, published: "SAI's default"}
dlb.table: {value: 512, published: "SAI's default"}
