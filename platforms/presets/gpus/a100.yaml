title: NVIDIA A100 (SXM4)
architecture: {value: ampere, published: "NVIDIA's data sheet"}
server.rate: {value: 2.4Tb/s, published: "twelve links of NVLink 3, each way"}
server.latency: {value: 415ns, assumed: "fitted to nccl-tests on A100"}
server.header: {value: 98B, assumed: "fitted to nccl-tests on A100"}
gpu.kernel_time: {value: 7210ns, assumed: "fitted to nccl-tests on A100"}
gpu.ll_pass: {value: 615ns, assumed: "fitted to nccl-tests on A100"}
gpu.ll128_pass: {value: 428ns, assumed: "fitted to nccl-tests on A100"}
gpu.ll128_setup: {value: 12600ns, assumed: "fitted to nccl-tests on A100"}
gpu.simple_step: {value: 1240ns, assumed: "fitted to nccl-tests on A100"}
gpu.fence_time: {value: 5020ns, assumed: "fitted to nccl-tests on A100"}
gpu.warp_rate: {value: 5.76GB/s, assumed: "fitted to nccl-tests on A100"}
gpu.warp_store_rate: {value: 4.1GB/s, assumed: "fitted to nccl-tests on A100"}
gpu.warp_ll_rate: {value: 3.1GB/s, assumed: "fitted to nccl-tests on A100"}
cpu.enqueue_time: {value: 4830ns, assumed: "fitted to nccl-tests on A100"}
cpu.proxy_time: {value: 427ns, assumed: "fitted to nccl-tests on A100"}
cpu.proxy_latency: {value: 1190ns, assumed: "fitted to nccl-tests on A100"}
cpu.flag_rate: {value: 8.65GB/s, assumed: "fitted to nccl-tests on A100"}
