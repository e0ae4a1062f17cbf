title: NVIDIA H100 (SXM5)
architecture: {value: hopper, published: "NVIDIA's data sheet"}
server.rate: {value: 3.6Tb/s, published: "18 links of NVLink 4, each way"}
server.latency: {value: 381ns, assumed: "fitted to nccl-tests on H100 and H200"}
server.header: {value: 75B, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.kernel_time: {value: 4440ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.memory_wait: {value: 422ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.ll128_pass: {value: 353ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.ll128_setup: {value: 11800ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.simple_step: {value: 952ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.fence_time: {value: 3030ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.host_fence_time: {value: 5670ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.warp_rate: {value: 6.69GB/s, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.warp_store_rate: {value: 4.41GB/s, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.warp_ll_rate: {value: 5.89GB/s, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.warp_multimem_rate: {value: 2.02GB/s, assumed: "fitted to nccl-tests on H100 and H200"}
cpu.enqueue_time: {value: 4860ns, assumed: "fitted to nccl-tests on H100 and H200"}
cpu.proxy_time: {value: 450ns, assumed: "fitted to nccl-tests on H100 and H200"}
cpu.proxy_latency: {value: 978ns, assumed: "fitted to nccl-tests on H100 and H200"}
cpu.flag_rate: {value: 5.86GB/s, assumed: "fitted to nccl-tests on H100 and H200"}
