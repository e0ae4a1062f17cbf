title: NVIDIA B200
architecture: {value: blackwell, published: "NVIDIA's data sheet"}
server.rate: {value: 7.2Tb/s, published: "18 links of NVLink 5, each way"}
server.latency: {value: 673ns, assumed: "fitted to nccl-tests on B200 and B300"}
server.header: {value: 84B, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.kernel_time: {value: 7570ns, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.memory_wait: {value: 532ns, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.ll128_pass: {value: 353ns, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.ll128_setup: {value: 11100ns, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.simple_step: {value: 980ns, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.fence_time: {value: 3360ns, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.host_fence_time: {value: 9660ns, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.warp_rate: {value: 6.64GB/s, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.warp_store_rate: {value: 4.96GB/s, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.warp_ll_rate: {value: 8.13GB/s, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.warp_multimem_rate: {value: 2.18GB/s, assumed: "fitted to nccl-tests on B200 and B300"}
cpu.enqueue_time: {value: 4770ns, assumed: "fitted to nccl-tests on B200 and B300"}
cpu.proxy_time: {value: 537ns, assumed: "fitted to nccl-tests on B200 and B300"}
cpu.proxy_latency: {value: 1130ns, assumed: "fitted to nccl-tests on B200 and B300"}
cpu.flag_rate: {value: 4.35GB/s, assumed: "fitted to nccl-tests on B200 and B300"}
