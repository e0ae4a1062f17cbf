title: NVIDIA B200
architecture: {value: blackwell, published: "NVIDIA's data sheet"}
server.rate: {value: 7.2Tb/s, published: "18 links of NVLink 5, each way"}
server.latency: {value: 735ns, assumed: "fitted to nccl-tests on B200 and B300"}
server.header: {value: 84B, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.kernel_time: {value: 7670ns, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.memory_wait: {value: 443ns, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.ll128_pass: {value: 438ns, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.ll128_setup: {value: 12300ns, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.simple_step: {value: 751ns, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.fence_time: {value: 4040ns, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.warp_rate: {value: 6.65GB/s, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.warp_store_rate: {value: 5.27GB/s, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.warp_ll_rate: {value: 5.8GB/s, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.warp_multimem_rate: {value: 1.64GB/s, assumed: "fitted to nccl-tests on B200 and B300"}
cpu.enqueue_time: {value: 4760ns, assumed: "fitted to nccl-tests on B200 and B300"}
cpu.proxy_time: {value: 474ns, assumed: "fitted to nccl-tests on B200 and B300"}
cpu.proxy_latency: {value: 1210ns, assumed: "fitted to nccl-tests on B200 and B300"}
cpu.flag_rate: {value: 8.27GB/s, assumed: "fitted to nccl-tests on B200 and B300"}
