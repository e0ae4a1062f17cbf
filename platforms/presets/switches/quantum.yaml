title: Mellanox Quantum (HDR)
network: {value: infiniband, published: "the product's name"}
ports: {value: 40, published: "the description of the Narval cluster, docs.computecanada.ca"}
rate: {value: 200Gb/s, published: "HDR, four lanes of 50 Gb/s"}
reduction.preset: {value: sharp-v2, published: "it has streaming aggregation: NVIDIA SHARP manual 3.13"}
switch.latency: {value: 130ns, assumed: "the vendor's claim as recalled, not checked"}
switch.clock: {value: 780MHz, assumed: "not public; gives the recalled 390 million packets a second for each port"}
pipes: {value: 20, assumed: "not public; see the clock"}
switch.cell: {value: 64B, assumed: "not public; one standard credit block"}
switch.buffer: {value: 32MiB, assumed: "not public; of the order of an Ethernet chip's of its time"}
switch.tables.forwarding: {value: 49151, published: "InfiniBand's unicast LIDs, 0x0001 to 0xBFFF"}
