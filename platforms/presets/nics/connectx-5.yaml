title: Mellanox ConnectX-5 (EDR)
ports: {value: 2, assumed: "the vendor's figure as recalled, not checked"}
rate: {value: 100Gb/s, assumed: "the vendor's figure as recalled, not checked"}
nic.message_rate: {value: 200MHz, assumed: "the vendor's figure as recalled, not checked"}
nic.clock: {value: 430MHz, assumed: "what NVIDIA's NEO-Host shows for a 100G ConnectX on PCIe Gen3, of a model not stated"}
nic.latency: {value: 300ns, assumed: "not public; with PCIe left out, about half of a measured 1.27us between two ConnectX-7"}
nic.mtu: {value: 4096B, published: "InfiniBand's largest MTU"}
nic.multiplane: {value: false, published: "NVIDIA's nic-configuration-operator has it from ConnectX-8 on"}
pcie.generation: {value: 3, assumed: "the vendor's figure as recalled, not checked"}
pcie.lanes: {value: 16, assumed: "the vendor's figure as recalled, not checked"}
pcie.latency: {value: 245ns, assumed: "taken to be ConnectX-7's, which is fitted to a measured latency (validation row 13)"}
gpu.chip: {value: v100, assumed: "the GPU of this generation"}
