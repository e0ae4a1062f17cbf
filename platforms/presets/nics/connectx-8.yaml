title: NVIDIA ConnectX-8 SuperNIC (XDR)
left_out: "Its PCIe switch, and the split into two ports on Ethernet"
ports: {value: 8, published: "reports of Hot Chips 2025"}
rate: {value: 800Gb/s, published: "ConnectX-8 firmware 40.44 release notes"}
nic.message_rate: {value: 350MHz, assumed: "not public; taken to be ConnectX-7's"}
nic.clock: {value: 1GHz, assumed: "not public"}
nic.latency: {value: 300ns, assumed: "not public; taken to be ConnectX-7's"}
nic.mtu: {value: 4096B, published: "InfiniBand's largest MTU"}
pcie.generation: {value: 6, published: "reports of Hot Chips 2025"}
pcie.lanes: {value: 16, published: "reports of Hot Chips 2025"}
pcie.latency: {value: 245ns, assumed: "taken to be ConnectX-7's, which is fitted to a measured latency (validation row 13)"}
gpu.chip: {value: b300, assumed: "the GPU of this generation"}
