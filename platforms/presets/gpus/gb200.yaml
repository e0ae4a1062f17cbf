title: A GPU of NVIDIA GB200 NVL72
architecture: {value: blackwell, published: "NVIDIA's data sheet"}
server.rate: {value: 7.2Tb/s, published: "18 links of NVLink 5, each way"}
server.latency: {value: 832ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
server.header: {value: 83B, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.kernel_time: {value: 7560ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.memory_wait: {value: 533ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.ll128_pass: {value: 353ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.ll128_setup: {value: 11100ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.simple_step: {value: 980ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.fence_time: {value: 3350ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.host_fence_time: {value: 9660ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.warp_rate: {value: 6.66GB/s, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.warp_store_rate: {value: 4.96GB/s, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.warp_ll_rate: {value: 8.12GB/s, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.warp_multimem_rate: {value: 2.18GB/s, assumed: "fitted to nccl-tests on GB200 and GB300"}
cpu.enqueue_time: {value: 4790ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
cpu.proxy_time: {value: 515ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
cpu.proxy_latency: {value: 1080ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
cpu.flag_rate: {value: 4.45GB/s, assumed: "fitted to nccl-tests on GB200 and GB300"}
