title: NVIDIA ConnectX-7 (NDR)
ports: {value: 4, published: "a digest of NVIDIA's data sheet"}
rate: {value: 400Gb/s, published: "a digest of NVIDIA's data sheet"}
nic.message_rate: {value: 350MHz, published: "330 to 370 million, in a digest of NVIDIA's data sheet"}
nic.clock: {value: 1GHz, assumed: "not public"}
nic.latency: {value: 300ns, assumed: "with pcie.latency, fitted to a measured ib_send_lat of 1.27us (validation row 13)"}
nic.mtu: {value: 4096B, published: "InfiniBand's largest MTU"}
nic.multiplane: {value: false, published: "NVIDIA's nic-configuration-operator has it from ConnectX-8 on"}
pcie.generation: {value: 5, published: "a digest of NVIDIA's data sheet"}
pcie.lanes: {value: 16, published: "a digest of NVIDIA's data sheet"}
pcie.latency: {value: 245ns, assumed: "fitted to a measured ib_send_lat of 1.27us, back to back (validation row 13)"}
gpu.chip: {value: h100, assumed: "the GPU of this generation"}
