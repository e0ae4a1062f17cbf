title: NVIDIA B300
architecture: {value: blackwell, published: "NVIDIA's data sheet"}
server.rate: {value: 7.2Tb/s, published: "18 links of NVLink 5, each way"}
server.latency: {value: 808ns, assumed: "fitted to nccl-tests on B200 and B300"}
server.header: {value: 78B, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.kernel_time: {value: 7740ns, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.ll_pass: {value: 350ns, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.ll128_pass: {value: 579ns, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.simple_step: {value: 4350ns, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.warp_rate: {value: 5.38GB/s, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.warp_store_rate: {value: 6.77GB/s, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.warp_ll_rate: {value: 5.25GB/s, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.warp_multimem_rate: {value: 2.41GB/s, assumed: "fitted to nccl-tests on B200 and B300"}
cpu.enqueue_time: {value: 4780ns, assumed: "fitted to nccl-tests on B200 and B300"}
cpu.proxy_time: {value: 632ns, assumed: "fitted to nccl-tests on B200 and B300"}
cpu.proxy_latency: {value: 1250ns, assumed: "fitted to nccl-tests on B200 and B300"}
cpu.flag_rate: {value: 9.02GB/s, assumed: "fitted to nccl-tests on B200 and B300"}
