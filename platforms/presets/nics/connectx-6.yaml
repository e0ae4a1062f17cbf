title: Mellanox ConnectX-6 (HDR)
ports: {value: 2, assumed: "the vendor's figure as recalled, not checked"}
rate: {value: 200Gb/s, assumed: "the vendor's figure as recalled, not checked"}
nic.message_rate: {value: 215MHz, published: "Mellanox's product brief"}
nic.clock: {value: 800MHz, assumed: "not public"}
nic.latency: {value: 240ns, assumed: "fitted to osu_latency at 200G"}
nic.mtu: {value: 4096B, published: "InfiniBand's largest MTU"}
nic.multiplane: {value: false, published: "NVIDIA's nic-configuration-operator has it from ConnectX-8 on"}
pcie.generation: {value: 4, assumed: "as in public benchmark logs"}
pcie.lanes: {value: 16, assumed: "as in public benchmark logs"}
pcie.latency: {value: 135ns, assumed: "fitted to osu_latency at 200G"}
host.post_time: {value: 185ns, assumed: "fitted to ib_write_bw on one queue pair, 5.4 million messages a second"}
gpu.chip: {value: a100, assumed: "the GPU of this generation"}
cpu.mpi.memory_rate: {value: 250GB/s, assumed: "a server of this generation; fitted to osu_allreduce with 32 ranks in each"}
