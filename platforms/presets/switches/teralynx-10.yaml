title: Marvell Teralynx 10 (51.2 Tb/s)
left_out: "Its programmable pipeline, and Marvell's own load balancing and telemetry"
network: {value: ethernet, published: "the product's name"}
ports: {value: 512, published: "at 100G, or 64 at 800G: press reports"}
rate: {value: 800Gb/s, published: "press reports"}
capacity: {value: 51.2Tb/s, published: "press reports"}
switch.buffer: {value: 215646208B, published: "the largest pool in SONiC's buffer profiles"}
switch.slices: {value: 1, assumed: "any port can use the whole buffer"}
switch.cell: {value: 256B, assumed: "not public"}
switch.latency: {value: 500ns, published: "press reports"}
switch.clock: {value: 1.8GHz, published: "SONiC's device files"}
pipes: {value: 16, assumed: "two for each of the 8 blocks of 64 lanes in SONiC's device files"}
