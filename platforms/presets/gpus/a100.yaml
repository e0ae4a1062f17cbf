title: NVIDIA A100 (SXM4)
architecture: {value: ampere, published: "NVIDIA's data sheet"}
server.rate: {value: 2.4Tb/s, published: "twelve links of NVLink 3, each way"}
server.latency: {value: 623ns, assumed: "fitted to nccl-tests on A100"}
server.header: {value: 125B, assumed: "fitted to nccl-tests on A100"}
gpu.kernel_time: {value: 7380ns, assumed: "fitted to nccl-tests on A100"}
gpu.ll_pass: {value: 398ns, assumed: "fitted to nccl-tests on A100"}
gpu.ll128_pass: {value: 472ns, assumed: "fitted to nccl-tests on A100"}
gpu.ll128_setup: {value: 14500ns, assumed: "fitted to nccl-tests on A100"}
gpu.simple_step: {value: 3730ns, assumed: "fitted to nccl-tests on A100"}
gpu.fence_time: {value: 3090ns, assumed: "fitted to nccl-tests on A100"}
gpu.warp_rate: {value: 5.31GB/s, assumed: "fitted to nccl-tests on A100"}
gpu.warp_store_rate: {value: 4.61GB/s, assumed: "fitted to nccl-tests on A100"}
gpu.warp_ll_rate: {value: 2.89GB/s, assumed: "fitted to nccl-tests on A100"}
cpu.enqueue_time: {value: 4840ns, assumed: "fitted to nccl-tests on A100"}
cpu.proxy_time: {value: 495ns, assumed: "fitted to nccl-tests on A100"}
cpu.proxy_latency: {value: 1180ns, assumed: "fitted to nccl-tests on A100"}
cpu.flag_rate: {value: 8.51GB/s, assumed: "fitted to nccl-tests on A100"}
