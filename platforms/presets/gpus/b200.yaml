title: NVIDIA B200
architecture: {value: blackwell, published: "NVIDIA's data sheet"}
server.rate: {value: 7.2Tb/s, published: "18 links of NVLink 5, each way"}
server.latency: {value: 800ns, assumed: "fitted to nccl-tests on B200 and B300"}
server.header: {value: 76B, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.kernel_time: {value: 7.5us, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.ll_pass: {value: 450ns, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.ll128_pass: {value: 500ns, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.simple_step: {value: 5us, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.warp_rate: {value: 7.5GB/s, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.warp_store_rate: {value: 3.5GB/s, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.warp_ll_rate: {value: 8GB/s, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.warp_multimem_rate: {value: 2.5GB/s, assumed: "fitted to nccl-tests on B200 and B300"}
