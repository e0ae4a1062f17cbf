title: NVIDIA Quantum-2 (NDR)
network: {value: infiniband, published: "the product's name"}
ports: {value: 64, published: "QM9700, itctshop.com/infiniband-switch-guide"}
rate: {value: 400Gb/s, published: "QM9700, itctshop.com/infiniband-switch-guide"}
reduction.preset: {value: sharp-v3, published: "SHARP v3, from the same source"}
switch.latency: {value: 330ns, assumed: "resellers quote both 'about 330 ns' and 'under 150 ns'"}
switch.clock: {value: 1.04GHz, assumed: "not public; with 64 pipes it gives the published 66.5 billion packets a second"}
pipes: {value: 64, assumed: "not public; see the clock"}
switch.cell: {value: 64B, assumed: "not public; one standard credit block"}
switch.buffer: {value: 64MiB, assumed: "not public; of the order of an Ethernet chip's of its time"}
switch.tables.forwarding: {value: 49151, published: "InfiniBand's unicast LIDs, 0x0001 to 0xBFFF"}
