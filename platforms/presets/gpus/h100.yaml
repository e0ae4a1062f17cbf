title: NVIDIA H100 (SXM5)
architecture: {value: hopper, published: "NVIDIA's data sheet"}
server.rate: {value: 3.6Tb/s, published: "18 links of NVLink 4, each way"}
server.latency: {value: 439ns, assumed: "fitted to nccl-tests on H100 and H200"}
server.header: {value: 76B, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.kernel_time: {value: 4910ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.ll_pass: {value: 332ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.ll128_pass: {value: 454ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.ll128_setup: {value: 12900ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.simple_step: {value: 2730ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.fence_time: {value: 3180ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.warp_rate: {value: 5.99GB/s, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.warp_store_rate: {value: 5.03GB/s, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.warp_ll_rate: {value: 5.5GB/s, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.warp_multimem_rate: {value: 2.19GB/s, assumed: "fitted to nccl-tests on H100 and H200"}
cpu.enqueue_time: {value: 4860ns, assumed: "fitted to nccl-tests on H100 and H200"}
cpu.proxy_time: {value: 492ns, assumed: "fitted to nccl-tests on H100 and H200"}
cpu.proxy_latency: {value: 1040ns, assumed: "fitted to nccl-tests on H100 and H200"}
cpu.flag_rate: {value: 8.12GB/s, assumed: "fitted to nccl-tests on H100 and H200"}
