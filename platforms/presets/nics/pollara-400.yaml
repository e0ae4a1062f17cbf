title: AMD Pensando Pollara 400
left_out: "Its P4 pipeline and AMD's own transport; the fabric's preset chooses the transport"
ports: {value: 4, assumed: "down to 100G each, as recalled"}
rate: {value: 400Gb/s, published: "AMD's product page"}
nic.message_rate: {value: 350MHz, assumed: "not public; taken to be ConnectX-7's"}
nic.clock: {value: 1GHz, assumed: "not public"}
nic.latency: {value: 300ns, assumed: "not public; taken to be ConnectX-7's"}
nic.mtu: {value: 4096B, assumed: "the largest of RoCE, and the mandatory one of Ultra Ethernet"}
pcie.generation: {value: 5, published: "press reports of Hot Chips 2025"}
pcie.lanes: {value: 16, published: "press reports of Hot Chips 2025"}
pcie.latency: {value: 245ns, assumed: "taken to be ConnectX-7's"}
gpu.chip: {value: mi300x, assumed: "AMD's GPU of this generation"}
