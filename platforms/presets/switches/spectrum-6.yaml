title: NVIDIA Spectrum-6 (102.4 Tb/s)
network: {value: ethernet, published: "the product's name"}
ports: {value: 512, assumed: "at 200G, one for each lane; digests of NVIDIA's pages give 128 at 800G"}
rate: {value: 1.6Tb/s, assumed: "eight lanes of 200G"}
capacity: {value: 102.4Tb/s, published: "digests of NVIDIA's pages"}
switch.buffer: {value: 248MiB, assumed: "FBOSS's pool for the chip it calls Chenab2"}
switch.slices: {value: 1, assumed: "any port can use the whole buffer"}
switch.cell: {value: 256B, published: "SONiC"}
switch.latency: {value: 600ns, assumed: "not public; taken to be Spectrum-4's"}
switch.clock: {value: 1.04GHz, assumed: "not public; taken to be Spectrum-4's"}
pipes: {value: 64, assumed: "not public; keeps Spectrum-4's packet rate for each bit"}
