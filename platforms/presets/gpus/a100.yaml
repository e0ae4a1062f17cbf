title: NVIDIA A100 (SXM4)
architecture: {value: ampere, published: "NVIDIA's data sheet"}
server.rate: {value: 2.4Tb/s, published: "twelve links of NVLink 3, each way"}
server.latency: {value: 486ns, assumed: "fitted to nccl-tests on A100"}
server.header: {value: 85B, assumed: "fitted to nccl-tests on A100"}
gpu.kernel_time: {value: 6880ns, assumed: "fitted to nccl-tests on A100"}
gpu.memory_wait: {value: 571ns, assumed: "fitted to nccl-tests on A100"}
gpu.ll128_pass: {value: 412ns, assumed: "fitted to nccl-tests on A100"}
gpu.ll128_setup: {value: 11800ns, assumed: "fitted to nccl-tests on A100"}
gpu.simple_step: {value: 1030ns, assumed: "fitted to nccl-tests on A100"}
gpu.fence_time: {value: 4060ns, assumed: "fitted to nccl-tests on A100"}
gpu.host_fence_time: {value: 6660ns, assumed: "fitted to nccl-tests on A100"}
gpu.warp_rate: {value: 2.38GB/s, assumed: "fitted to nccl-tests on A100"}
gpu.warp_store_rate: {value: 3.12GB/s, assumed: "fitted to nccl-tests on A100"}
gpu.warp_ll_rate: {value: 2.38GB/s, assumed: "fitted to nccl-tests on A100"}
cpu.enqueue_time: {value: 4790ns, assumed: "fitted to nccl-tests on A100"}
cpu.proxy_time: {value: 455ns, assumed: "fitted to nccl-tests on A100"}
cpu.proxy_latency: {value: 1130ns, assumed: "fitted to nccl-tests on A100"}
cpu.flag_rate: {value: 8.02GB/s, assumed: "fitted to nccl-tests on A100"}
