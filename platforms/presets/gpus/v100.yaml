title: NVIDIA V100 (SXM2)
architecture: {value: volta, published: "NVIDIA's data sheet"}
server.rate: {value: 1.2Tb/s, published: "six links of NVLink 2, each way"}
server.latency: {value: 350ns, assumed: "fitted to nccl-tests on V100"}
server.header: {value: 55B, assumed: "fitted to nccl-tests on V100"}
gpu.kernel_time: {value: 4.5us, assumed: "fitted to nccl-tests on V100"}
gpu.ll_pass: {value: 300ns, assumed: "fitted to nccl-tests on V100"}
gpu.ll128_pass: {value: 400ns, assumed: "fitted to nccl-tests on V100"}
gpu.simple_step: {value: 2.5us, assumed: "fitted to nccl-tests on V100"}
gpu.warp_rate: {value: 3.5GB/s, assumed: "fitted to nccl-tests on V100"}
gpu.warp_store_rate: {value: 2.5GB/s, assumed: "fitted to nccl-tests on V100"}
gpu.warp_ll_rate: {value: 5GB/s, assumed: "fitted to nccl-tests on V100"}
