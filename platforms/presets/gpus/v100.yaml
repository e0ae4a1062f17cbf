title: NVIDIA V100 (SXM2)
architecture: {value: volta, published: "NVIDIA's data sheet"}
server.rate: {value: 1.2Tb/s, published: "six links of NVLink 2, each way"}
server.latency: {value: 426ns, assumed: "fitted to nccl-tests on V100"}
server.header: {value: 81B, assumed: "fitted to nccl-tests on V100"}
gpu.kernel_time: {value: 4740ns, assumed: "fitted to nccl-tests on V100"}
gpu.memory_wait: {value: 447ns, assumed: "fitted to nccl-tests on V100"}
gpu.ll128_pass: {value: 369ns, assumed: "fitted to nccl-tests on V100"}
gpu.ll128_setup: {value: 11400ns, assumed: "fitted to nccl-tests on V100"}
gpu.simple_step: {value: 1020ns, assumed: "fitted to nccl-tests on V100"}
gpu.fence_time: {value: 3310ns, assumed: "fitted to nccl-tests on V100"}
gpu.host_fence_time: {value: 7470ns, assumed: "fitted to nccl-tests on V100"}
gpu.warp_rate: {value: 2.62GB/s, assumed: "fitted to nccl-tests on V100"}
gpu.warp_store_rate: {value: 2.67GB/s, assumed: "fitted to nccl-tests on V100"}
gpu.warp_ll_rate: {value: 1.7GB/s, assumed: "fitted to nccl-tests on V100"}
cpu.enqueue_time: {value: 4770ns, assumed: "fitted to nccl-tests on V100"}
cpu.proxy_time: {value: 478ns, assumed: "fitted to nccl-tests on V100"}
cpu.proxy_latency: {value: 1120ns, assumed: "fitted to nccl-tests on V100"}
cpu.flag_rate: {value: 9.72GB/s, assumed: "fitted to nccl-tests on V100"}
