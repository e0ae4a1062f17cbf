title: NVIDIA V100 (SXM2)
architecture: {value: volta, published: "NVIDIA's data sheet"}
server.rate: {value: 1.2Tb/s, published: "six links of NVLink 2, each way"}
server.latency: {value: 421ns, assumed: "fitted to nccl-tests on V100"}
server.header: {value: 82B, assumed: "fitted to nccl-tests on V100"}
gpu.kernel_time: {value: 4710ns, assumed: "fitted to nccl-tests on V100"}
gpu.memory_wait: {value: 450ns, assumed: "fitted to nccl-tests on V100"}
gpu.ll128_pass: {value: 417ns, assumed: "fitted to nccl-tests on V100"}
gpu.ll128_setup: {value: 11400ns, assumed: "fitted to nccl-tests on V100"}
gpu.simple_step: {value: 972ns, assumed: "fitted to nccl-tests on V100"}
gpu.fence_time: {value: 3380ns, assumed: "fitted to nccl-tests on V100"}
gpu.host_fence_time: {value: 6960ns, assumed: "fitted to nccl-tests on V100"}
gpu.warp_rate: {value: 2.63GB/s, assumed: "fitted to nccl-tests on V100"}
gpu.warp_store_rate: {value: 2.69GB/s, assumed: "fitted to nccl-tests on V100"}
gpu.warp_ll_rate: {value: 1.71GB/s, assumed: "fitted to nccl-tests on V100"}
cpu.enqueue_time: {value: 4770ns, assumed: "fitted to nccl-tests on V100"}
cpu.proxy_time: {value: 476ns, assumed: "fitted to nccl-tests on V100"}
cpu.proxy_latency: {value: 1140ns, assumed: "fitted to nccl-tests on V100"}
cpu.flag_rate: {value: 9.64GB/s, assumed: "fitted to nccl-tests on V100"}
