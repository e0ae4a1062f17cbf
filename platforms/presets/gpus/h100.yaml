title: NVIDIA H100 (SXM5)
architecture: {value: hopper, published: "NVIDIA's data sheet"}
server.rate: {value: 3.6Tb/s, published: "18 links of NVLink 4, each way"}
server.latency: {value: 390ns, assumed: "fitted to nccl-tests on H100 and H200"}
server.header: {value: 76B, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.kernel_time: {value: 4450ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.memory_wait: {value: 415ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.ll128_pass: {value: 333ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.ll128_setup: {value: 11900ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.simple_step: {value: 871ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.fence_time: {value: 3100ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.host_fence_time: {value: 5720ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.warp_rate: {value: 6.64GB/s, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.warp_store_rate: {value: 4.48GB/s, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.warp_ll_rate: {value: 5.99GB/s, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.warp_multimem_rate: {value: 2.3GB/s, assumed: "fitted to nccl-tests on H100 and H200"}
cpu.enqueue_time: {value: 4860ns, assumed: "fitted to nccl-tests on H100 and H200"}
cpu.proxy_time: {value: 498ns, assumed: "fitted to nccl-tests on H100 and H200"}
cpu.proxy_latency: {value: 968ns, assumed: "fitted to nccl-tests on H100 and H200"}
cpu.flag_rate: {value: 5.64GB/s, assumed: "fitted to nccl-tests on H100 and H200"}
