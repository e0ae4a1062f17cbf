title: Broadcom Tomahawk Ultra (51.2 Tb/s)
left_out: "Its own collectives' limits, for which those of uec-collectives stand in"
network: {value: ethernet, published: "the product's name"}
ports: {value: 512, published: "at 100G, or 64 at 800G: ServeTheHome"}
rate: {value: 800Gb/s, published: "press reports of Broadcom's announcement"}
capacity: {value: 51.2Tb/s, published: "press reports of Broadcom's announcement"}
features: {value: "link-level retry, credits, collectives", published: "press reports"}
switch.buffer: {value: 64MiB, assumed: "not public; less than Tomahawk 5's, for its latency"}
switch.slices: {value: 1, assumed: "any port can use the whole buffer"}
switch.cell: {value: 128B, assumed: "not public; it is made for small packets"}
switch.latency: {value: 250ns, published: "press reports"}
switch.clock: {value: 1.2GHz, assumed: "not public; with 64 pipes it gives the published 77 billion packets a second"}
pipes: {value: 64, assumed: "not public; see the clock"}
dlb.interval: {value: 250ns, assumed: "not public; SAI's default of 16us is too slow to balance single packets"}
dlb.idle_time: {value: 256us, published: "SAI's default"}
dlb.table: {value: 512, published: "SAI's default"}
