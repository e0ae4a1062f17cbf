title: NVIDIA A100 (SXM4)
architecture: {value: ampere, published: "NVIDIA's data sheet"}
server.rate: {value: 2.4Tb/s, published: "twelve links of NVLink 3, each way"}
server.latency: {value: 508ns, assumed: "fitted to nccl-tests on A100"}
server.header: {value: 85B, assumed: "fitted to nccl-tests on A100"}
gpu.kernel_time: {value: 6910ns, assumed: "fitted to nccl-tests on A100"}
gpu.memory_wait: {value: 550ns, assumed: "fitted to nccl-tests on A100"}
gpu.ll128_pass: {value: 346ns, assumed: "fitted to nccl-tests on A100"}
gpu.ll128_setup: {value: 12000ns, assumed: "fitted to nccl-tests on A100"}
gpu.simple_step: {value: 996ns, assumed: "fitted to nccl-tests on A100"}
gpu.fence_time: {value: 4010ns, assumed: "fitted to nccl-tests on A100"}
gpu.host_fence_time: {value: 7110ns, assumed: "fitted to nccl-tests on A100"}
gpu.warp_rate: {value: 2.16GB/s, assumed: "fitted to nccl-tests on A100"}
gpu.warp_store_rate: {value: 3.28GB/s, assumed: "fitted to nccl-tests on A100"}
gpu.warp_ll_rate: {value: 2.35GB/s, assumed: "fitted to nccl-tests on A100"}
cpu.enqueue_time: {value: 4800ns, assumed: "fitted to nccl-tests on A100"}
cpu.proxy_time: {value: 504ns, assumed: "fitted to nccl-tests on A100"}
cpu.proxy_latency: {value: 1090ns, assumed: "fitted to nccl-tests on A100"}
cpu.flag_rate: {value: 8.08GB/s, assumed: "fitted to nccl-tests on A100"}
