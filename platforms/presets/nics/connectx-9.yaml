title: NVIDIA ConnectX-9 SuperNIC
left_out: "Its PCIe switch"
ports: {value: 8, assumed: "taken to be ConnectX-8's"}
rate: {value: 800Gb/s, assumed: "NVIDIA gives 1.6 Tb/s for a GPU, recalled to be two chips; set host.nics and topology.planes to 2 for that"}
nic.message_rate: {value: 350MHz, assumed: "not public; taken to be ConnectX-7's"}
nic.clock: {value: 1GHz, assumed: "not public"}
nic.latency: {value: 300ns, assumed: "not public; taken to be ConnectX-7's"}
nic.mtu: {value: 4096B, published: "InfiniBand's largest MTU"}
pcie.generation: {value: 6, assumed: "not public; 1.6T needs more than one Gen6 x16 link"}
pcie.lanes: {value: 32, assumed: "not public; 1.6T needs more than one Gen6 x16 link"}
pcie.latency: {value: 245ns, assumed: "taken to be ConnectX-7's, which is fitted to a measured latency (validation row 13)"}
gpu.chip: {value: b300, assumed: "the newest GPU that has been measured"}
