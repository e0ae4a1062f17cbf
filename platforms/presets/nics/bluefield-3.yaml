title: NVIDIA BlueField-3 SuperNIC
left_out: "Its Arm cores and its datapath accelerator"
ports: {value: 2, assumed: "the vendor's figure as recalled, not checked"}
rate: {value: 400Gb/s, published: "NVIDIA's DOCA manual"}
nic.message_rate: {value: 350MHz, assumed: "not public; it holds a ConnectX-7"}
nic.clock: {value: 1GHz, assumed: "not public"}
nic.latency: {value: 300ns, assumed: "not public; taken to be ConnectX-7's"}
nic.mtu: {value: 4096B, published: "RoCE's largest MTU"}
nic.multiplane: {value: false, published: "it balances planes in software: NVIDIA's nic-configuration-operator"}
pcie.generation: {value: 5, assumed: "taken to be ConnectX-7's"}
pcie.lanes: {value: 16, assumed: "taken to be ConnectX-7's"}
pcie.latency: {value: 245ns, assumed: "taken to be ConnectX-7's, which is fitted to a measured latency (validation row 13)"}
gpu.chip: {value: h100, assumed: "the GPU of this generation"}
