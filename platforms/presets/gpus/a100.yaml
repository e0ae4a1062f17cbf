title: NVIDIA A100 (SXM4)
architecture: {value: ampere, published: "NVIDIA's data sheet"}
server.rate: {value: 2.4Tb/s, published: "twelve links of NVLink 3, each way"}
server.latency: {value: 450ns, assumed: "fitted to nccl-tests on A100"}
server.header: {value: 70B, assumed: "fitted to nccl-tests on A100"}
gpu.kernel_time: {value: 7.5us, assumed: "fitted to nccl-tests on A100"}
gpu.ll_pass: {value: 400ns, assumed: "fitted to nccl-tests on A100"}
gpu.ll128_pass: {value: 500ns, assumed: "fitted to nccl-tests on A100"}
gpu.simple_step: {value: 3.5us, assumed: "fitted to nccl-tests on A100"}
gpu.warp_rate: {value: 4.5GB/s, assumed: "fitted to nccl-tests on A100"}
gpu.warp_store_rate: {value: 3GB/s, assumed: "fitted to nccl-tests on A100"}
gpu.warp_ll_rate: {value: 6GB/s, assumed: "fitted to nccl-tests on A100"}
