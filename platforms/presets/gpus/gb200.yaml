title: A GPU of NVIDIA GB200 NVL72
architecture: {value: blackwell, published: "NVIDIA's data sheet"}
server.rate: {value: 7.2Tb/s, published: "18 links of NVLink 5, each way"}
server.latency: {value: 895ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
server.header: {value: 85B, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.kernel_time: {value: 7240ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.memory_wait: {value: 507ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.ll128_pass: {value: 443ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.ll128_setup: {value: 11800ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.simple_step: {value: 738ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.fence_time: {value: 3500ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.warp_rate: {value: 6.82GB/s, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.warp_store_rate: {value: 4.73GB/s, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.warp_ll_rate: {value: 5.64GB/s, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.warp_multimem_rate: {value: 1.67GB/s, assumed: "fitted to nccl-tests on GB200 and GB300"}
cpu.enqueue_time: {value: 4740ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
cpu.proxy_time: {value: 475ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
cpu.proxy_latency: {value: 1220ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
cpu.flag_rate: {value: 8.33GB/s, assumed: "fitted to nccl-tests on GB200 and GB300"}
