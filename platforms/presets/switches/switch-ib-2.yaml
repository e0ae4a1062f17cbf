title: Mellanox Switch-IB 2 (EDR)
network: {value: infiniband, published: "the product's name"}
ports: {value: 36, assumed: "the vendor's figure as recalled, not checked"}
rate: {value: 100Gb/s, published: "EDR, four lanes of 25 Gb/s"}
reduction.preset: {value: sharp-v1, assumed: "low-latency trees only, as recalled"}
switch.latency: {value: 90ns, assumed: "the vendor's claim as recalled, not checked"}
switch.clock: {value: 780MHz, assumed: "not public; gives the recalled 195 million packets a second for each port"}
pipes: {value: 9, assumed: "not public; see the clock"}
switch.cell: {value: 64B, assumed: "not public; one standard credit block"}
switch.buffer: {value: 16MiB, assumed: "not public; of the order of an Ethernet chip's of its time"}
switch.tables.forwarding: {value: 49151, published: "InfiniBand's unicast LIDs, 0x0001 to 0xBFFF"}
