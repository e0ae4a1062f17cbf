title: NVIDIA V100 (SXM2)
architecture: {value: volta, published: "NVIDIA's data sheet"}
server.rate: {value: 1.2Tb/s, published: "six links of NVLink 2, each way"}
server.latency: {value: 433ns, assumed: "fitted to nccl-tests on V100"}
server.header: {value: 81B, assumed: "fitted to nccl-tests on V100"}
gpu.kernel_time: {value: 4740ns, assumed: "fitted to nccl-tests on V100"}
gpu.memory_wait: {value: 436ns, assumed: "fitted to nccl-tests on V100"}
gpu.ll128_pass: {value: 349ns, assumed: "fitted to nccl-tests on V100"}
gpu.ll128_setup: {value: 11600ns, assumed: "fitted to nccl-tests on V100"}
gpu.simple_step: {value: 941ns, assumed: "fitted to nccl-tests on V100"}
gpu.fence_time: {value: 3360ns, assumed: "fitted to nccl-tests on V100"}
gpu.host_fence_time: {value: 7500ns, assumed: "fitted to nccl-tests on V100"}
gpu.warp_rate: {value: 2.44GB/s, assumed: "fitted to nccl-tests on V100"}
gpu.warp_store_rate: {value: 2.86GB/s, assumed: "fitted to nccl-tests on V100"}
gpu.warp_ll_rate: {value: 1.68GB/s, assumed: "fitted to nccl-tests on V100"}
cpu.enqueue_time: {value: 4780ns, assumed: "fitted to nccl-tests on V100"}
cpu.proxy_time: {value: 524ns, assumed: "fitted to nccl-tests on V100"}
cpu.proxy_latency: {value: 1110ns, assumed: "fitted to nccl-tests on V100"}
cpu.flag_rate: {value: 10.4GB/s, assumed: "fitted to nccl-tests on V100"}
