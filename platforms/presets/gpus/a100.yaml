title: NVIDIA A100 (SXM4)
architecture: {value: ampere, published: "NVIDIA's data sheet"}
server.rate: {value: 2.4Tb/s, published: "twelve links of NVLink 3, each way"}
server.latency: {value: 491ns, assumed: "fitted to nccl-tests on A100"}
server.header: {value: 84B, assumed: "fitted to nccl-tests on A100"}
gpu.kernel_time: {value: 6910ns, assumed: "fitted to nccl-tests on A100"}
gpu.memory_wait: {value: 563ns, assumed: "fitted to nccl-tests on A100"}
gpu.ll128_pass: {value: 367ns, assumed: "fitted to nccl-tests on A100"}
gpu.ll128_setup: {value: 11900ns, assumed: "fitted to nccl-tests on A100"}
gpu.simple_step: {value: 1090ns, assumed: "fitted to nccl-tests on A100"}
gpu.fence_time: {value: 3980ns, assumed: "fitted to nccl-tests on A100"}
gpu.host_fence_time: {value: 7010ns, assumed: "fitted to nccl-tests on A100"}
gpu.warp_rate: {value: 2.39GB/s, assumed: "fitted to nccl-tests on A100"}
gpu.warp_store_rate: {value: 3.1GB/s, assumed: "fitted to nccl-tests on A100"}
gpu.warp_ll_rate: {value: 2.34GB/s, assumed: "fitted to nccl-tests on A100"}
cpu.enqueue_time: {value: 4790ns, assumed: "fitted to nccl-tests on A100"}
cpu.proxy_time: {value: 458ns, assumed: "fitted to nccl-tests on A100"}
cpu.proxy_latency: {value: 1110ns, assumed: "fitted to nccl-tests on A100"}
cpu.flag_rate: {value: 8.01GB/s, assumed: "fitted to nccl-tests on A100"}
