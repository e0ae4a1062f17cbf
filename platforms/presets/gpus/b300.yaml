title: NVIDIA B300
architecture: {value: blackwell, published: "NVIDIA's data sheet"}
server.rate: {value: 7.2Tb/s, published: "18 links of NVLink 5, each way"}
server.latency: {value: 823ns, assumed: "fitted to nccl-tests on B200 and B300"}
server.header: {value: 79B, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.kernel_time: {value: 7570ns, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.ll_pass: {value: 373ns, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.ll128_pass: {value: 477ns, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.ll128_setup: {value: 12000ns, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.simple_step: {value: 3560ns, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.fence_time: {value: 4570ns, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.warp_rate: {value: 5.74GB/s, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.warp_store_rate: {value: 5.1GB/s, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.warp_ll_rate: {value: 5.54GB/s, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.warp_multimem_rate: {value: 2.22GB/s, assumed: "fitted to nccl-tests on B200 and B300"}
cpu.enqueue_time: {value: 4800ns, assumed: "fitted to nccl-tests on B200 and B300"}
cpu.proxy_time: {value: 532ns, assumed: "fitted to nccl-tests on B200 and B300"}
cpu.proxy_latency: {value: 1120ns, assumed: "fitted to nccl-tests on B200 and B300"}
cpu.flag_rate: {value: 8.11GB/s, assumed: "fitted to nccl-tests on B200 and B300"}
