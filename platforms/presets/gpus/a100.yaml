title: NVIDIA A100 (SXM4)
architecture: {value: ampere, published: "NVIDIA's data sheet"}
server.rate: {value: 2.4Tb/s, published: "twelve links of NVLink 3, each way"}
server.latency: {value: 400ns, assumed: "fitted to nccl-tests on A100"}
server.header: {value: 92B, assumed: "fitted to nccl-tests on A100"}
gpu.kernel_time: {value: 7010ns, assumed: "fitted to nccl-tests on A100"}
gpu.memory_wait: {value: 650ns, assumed: "fitted to nccl-tests on A100"}
gpu.ll128_pass: {value: 400ns, assumed: "fitted to nccl-tests on A100"}
gpu.ll128_setup: {value: 13400ns, assumed: "fitted to nccl-tests on A100"}
gpu.simple_step: {value: 860ns, assumed: "fitted to nccl-tests on A100"}
gpu.fence_time: {value: 5240ns, assumed: "fitted to nccl-tests on A100"}
gpu.warp_rate: {value: 4.61GB/s, assumed: "fitted to nccl-tests on A100"}
gpu.warp_store_rate: {value: 4.42GB/s, assumed: "fitted to nccl-tests on A100"}
gpu.warp_ll_rate: {value: 3.09GB/s, assumed: "fitted to nccl-tests on A100"}
cpu.enqueue_time: {value: 4830ns, assumed: "fitted to nccl-tests on A100"}
cpu.proxy_time: {value: 432ns, assumed: "fitted to nccl-tests on A100"}
cpu.proxy_latency: {value: 1150ns, assumed: "fitted to nccl-tests on A100"}
cpu.flag_rate: {value: 8.74GB/s, assumed: "fitted to nccl-tests on A100"}
