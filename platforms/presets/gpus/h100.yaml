title: NVIDIA H100 (SXM5)
architecture: {value: hopper, published: "NVIDIA's data sheet"}
server.rate: {value: 3.6Tb/s, published: "18 links of NVLink 4, each way"}
server.latency: {value: 400ns, assumed: "fitted to nccl-tests on H100 and H200"}
server.header: {value: 59B, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.kernel_time: {value: 4.4us, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.ll_pass: {value: 400ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.ll128_pass: {value: 450ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.simple_step: {value: 3us, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.warp_rate: {value: 7GB/s, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.warp_store_rate: {value: 3.5GB/s, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.warp_ll_rate: {value: 8GB/s, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.warp_multimem_rate: {value: 2GB/s, assumed: "fitted to nccl-tests on H100 and H200"}
