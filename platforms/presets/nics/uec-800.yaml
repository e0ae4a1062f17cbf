title: An 800G NIC for Ultra Ethernet, of no vendor
ports: {value: 8, assumed: "taken to be ConnectX-8's"}
rate: {value: 800Gb/s, assumed: "to match the other fabrics"}
nic.message_rate: {value: 350MHz, assumed: "taken to be ConnectX-8's, so that fabrics differ only in policy"}
nic.clock: {value: 1GHz, assumed: "taken to be ConnectX-8's"}
nic.latency: {value: 300ns, assumed: "taken to be ConnectX-8's"}
nic.mtu: {value: 4096B, published: "the mandatory payload MTU, in a paraphrase of version 1.1"}
pcie.generation: {value: 6, assumed: "taken to be ConnectX-8's"}
pcie.lanes: {value: 16, assumed: "taken to be ConnectX-8's"}
pcie.latency: {value: 245ns, assumed: "taken to be ConnectX-7's, which is fitted to a measured latency (validation row 13)"}
gpu.chip: {value: b300, assumed: "the GPU of this generation"}
