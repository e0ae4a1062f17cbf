title: NVIDIA H200 (SXM5)
architecture: {value: hopper, published: "NVIDIA's data sheet"}
server.rate: {value: 3.6Tb/s, published: "18 links of NVLink 4, each way"}
server.latency: {value: 374ns, assumed: "fitted to nccl-tests on H100 and H200"}
server.header: {value: 79B, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.kernel_time: {value: 4630ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.memory_wait: {value: 407ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.ll128_pass: {value: 401ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.ll128_setup: {value: 12800ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.simple_step: {value: 766ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.fence_time: {value: 3620ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.warp_rate: {value: 6.82GB/s, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.warp_store_rate: {value: 4.98GB/s, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.warp_ll_rate: {value: 5.38GB/s, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.warp_multimem_rate: {value: 1.72GB/s, assumed: "fitted to nccl-tests on H100 and H200"}
cpu.enqueue_time: {value: 4850ns, assumed: "fitted to nccl-tests on H100 and H200"}
cpu.proxy_time: {value: 435ns, assumed: "fitted to nccl-tests on H100 and H200"}
cpu.proxy_latency: {value: 1060ns, assumed: "fitted to nccl-tests on H100 and H200"}
cpu.flag_rate: {value: 8.34GB/s, assumed: "fitted to nccl-tests on H100 and H200"}
