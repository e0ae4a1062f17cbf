title: A chassis spine with deep buffers, of the Jericho kind
left_out: "The VOQs and the fabric inside the chassis"
network: {value: ethernet, assumed: "a class of product, not one chip"}
ports: {value: 576, assumed: "16 line cards of 36 ports"}
rate: {value: 800Gb/s, assumed: "as the leaves"}
switch.buffer: {value: 12GB, published: "the usable HBM of one Jericho3, in FBOSS; here it is the whole chassis' pool"}
switch.slices: {value: 1, assumed: "any port can use the whole buffer"}
switch.cell: {value: 256B, assumed: "not public"}
switch.latency: {value: 4us, assumed: "a few microseconds across a chassis, as recalled"}
switch.clock: {value: 1.25GHz, assumed: "not public; usual for this class of chip"}
pipes: {value: 144, assumed: "not public; about Jericho2's line rate from 284 bytes"}
