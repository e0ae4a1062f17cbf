title: NVIDIA Spectrum-4 (51.2 Tb/s)
network: {value: ethernet, published: "the product's name"}
ports: {value: 256, published: "at 200G, or 64 at 800G: NVIDIA's SN5000 manual"}
rate: {value: 800Gb/s, published: "NVIDIA's SN5000 manual"}
capacity: {value: 51.2Tb/s, published: "NVIDIA's SN5000 manual"}
switch.buffer: {value: 158229504B, published: "the largest pool in SONiC's buffer profiles"}
switch.slices: {value: 1, assumed: "any port can use the whole buffer"}
switch.cell: {value: 192B, published: "SONiC and FBOSS"}
switch.latency: {value: 600ns, assumed: "not public; usual for a shared-buffer chip of this size"}
switch.clock: {value: 1.04GHz, assumed: "not public; with 32 pipes it gives the published 33.3 billion packets a second"}
pipes: {value: 32, assumed: "not public; see the clock"}
