title: Mellanox ConnectX-6 (HDR)
ports: {value: 2, assumed: "the vendor's figure as recalled, not checked"}
rate: {value: 200Gb/s, assumed: "the vendor's figure as recalled, not checked"}
mpi.nic.latency: {value: 240ns, assumed: "under MPI; fitted to osu_latency at 200G"}
mpi.pcie.latency: {value: 135ns, assumed: "under MPI; fitted to osu_latency at 200G"}
nic.message_rate: {value: 215MHz, published: "Mellanox's product brief"}
nic.clock: {value: 800MHz, assumed: "not public"}
nic.latency: {value: 300ns, assumed: "not public; with PCIe left out, about half of a measured 1.27us between two ConnectX-7"}
nic.mtu: {value: 4096B, published: "InfiniBand's largest MTU"}
nic.multiplane: {value: false, published: "NVIDIA's nic-configuration-operator has it from ConnectX-8 on"}
pcie.generation: {value: 4, assumed: "as in public benchmark logs"}
pcie.lanes: {value: 16, assumed: "as in public benchmark logs"}
pcie.latency: {value: 245ns, assumed: "taken to be ConnectX-7's, which is fitted to a measured latency (validation row 13)"}
gpu.chip: {value: a100, assumed: "the GPU of this generation"}
cpu.mpi.memory_rate: {value: 250GB/s, assumed: "a server of this generation; fitted to osu_allreduce with 32 ranks in each"}
