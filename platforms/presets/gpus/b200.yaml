title: NVIDIA B200
architecture: {value: blackwell, published: "NVIDIA's data sheet"}
server.rate: {value: 7.2Tb/s, published: "18 links of NVLink 5, each way"}
server.latency: {value: 606ns, assumed: "fitted to nccl-tests on B200 and B300"}
server.header: {value: 85B, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.kernel_time: {value: 7540ns, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.memory_wait: {value: 578ns, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.ll128_pass: {value: 423ns, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.ll128_setup: {value: 11000ns, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.simple_step: {value: 1000ns, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.fence_time: {value: 3340ns, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.host_fence_time: {value: 7290ns, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.warp_rate: {value: 6.78GB/s, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.warp_store_rate: {value: 4.9GB/s, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.warp_ll_rate: {value: 7.29GB/s, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.warp_multimem_rate: {value: 1.92GB/s, assumed: "fitted to nccl-tests on B200 and B300"}
cpu.enqueue_time: {value: 4760ns, assumed: "fitted to nccl-tests on B200 and B300"}
cpu.proxy_time: {value: 486ns, assumed: "fitted to nccl-tests on B200 and B300"}
cpu.proxy_latency: {value: 1180ns, assumed: "fitted to nccl-tests on B200 and B300"}
cpu.flag_rate: {value: 4.98GB/s, assumed: "fitted to nccl-tests on B200 and B300"}
