title: NVIDIA Quantum-X800 (XDR)
left_out: "Its division into four chips"
network: {value: infiniband, published: "the product's name"}
ports: {value: 144, published: "NVIDIA's networking pages, as quoted in 'InfiniBand vs Ethernet for GPU Clusters (2026)'"}
rate: {value: 800Gb/s, published: "XDR, four lanes of 200 Gb/s"}
reduction.preset: {value: sharp-v4, published: "SHARP v4, from the same source as the ports"}
switch.latency: {value: 330ns, assumed: "not public; taken to be Quantum-2's"}
switch.clock: {value: 1.25GHz, assumed: "not public; usual for this class of chip"}
pipes: {value: 144, assumed: "not public; keeps a port's packet rate above Quantum-2's"}
switch.cell: {value: 64B, assumed: "not public; one standard credit block"}
switch.buffer: {value: 128MiB, assumed: "not public; of the order of an Ethernet chip's of its time"}
switch.tables.forwarding: {value: 49151, published: "InfiniBand's unicast LIDs, 0x0001 to 0xBFFF"}
