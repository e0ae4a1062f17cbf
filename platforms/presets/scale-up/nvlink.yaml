title: NVLink through NVSwitch, with the rate, header and latency of gpu.chip
left_out: "Atomics, and the packing of several requests into a flit"
link_rate: {value: 400Gb/s, published: "18 links of 50 GB/s each way, in NVLink 5"}
ports: {value: 72, published: "NVSwitch 4, in notes on Hot Chips 2024"}
server.mesh: {value: false, published: "every GPU has links to every NVSwitch"}
server.reduces: {value: true, published: "NVLink SHARP, from Hopper on"}
