title: Mellanox ConnectX-5 (EDR)
ports: {value: 2, assumed: "the vendor's figure as recalled, not checked"}
rate: {value: 100Gb/s, assumed: "the vendor's figure as recalled, not checked"}
nic.message_rate: {value: 200MHz, assumed: "the vendor's figure as recalled, not checked"}
nic.clock: {value: 430MHz, assumed: "what NVIDIA's NEO-Host shows for a 100G ConnectX on PCIe Gen3, of a model not stated"}
nic.latency: {value: 80ns, assumed: "fitted to osu_latency on ConnectX-4 and an all-reduce of 6.01us on 128 hosts (validation row 25)"}
nic.mtu: {value: 4096B, published: "InfiniBand's largest MTU"}
nic.multiplane: {value: false, published: "NVIDIA's nic-configuration-operator has it from ConnectX-8 on"}
pcie.generation: {value: 3, assumed: "the vendor's figure as recalled, not checked"}
pcie.lanes: {value: 16, assumed: "the vendor's figure as recalled, not checked"}
pcie.latency: {value: 155ns, assumed: "fitted to osu_latency on ConnectX-4 and an all-reduce of 6.01us on 128 hosts (validation row 25)"}
host.post_time: {value: 94ns, assumed: "to push 64 bytes to a ConnectX-4, as recalled from Zambre et al., 2019; osu_bw posts one in 133ns"}
gpu.chip: {value: v100, assumed: "the GPU of this generation"}
cpu.mpi.send_time: {value: 100ns, assumed: "a CPU of this generation; fitted to osu_bw on ConnectX-4"}
cpu.mpi.receive_time: {value: 25ns, assumed: "a CPU of this generation; fitted to osu_latency on ConnectX-4"}
cpu.mpi.fifo_time: {value: 500ns, assumed: "a CPU of this generation; fitted to osu_allreduce on ConnectX-4"}
cpu.mpi.copy_rate: {value: 10GB/s, assumed: "a CPU of this generation; fitted to osu_bw on ConnectX-4"}
cpu.mpi.shared_copy_rate: {value: 5GB/s, assumed: "a CPU of this generation; fitted to osu_allreduce on ConnectX-4"}
cpu.mpi.reduce_rate: {value: 5GB/s, assumed: "a CPU of this generation; fitted to osu_allreduce on ConnectX-4"}
cpu.mpi.memory_rate: {value: 170GB/s, assumed: "a CPU of this generation; fitted to osu_allreduce on ConnectX-4"}
