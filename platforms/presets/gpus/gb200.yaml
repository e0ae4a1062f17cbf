title: A GPU of NVIDIA GB200 NVL72
architecture: {value: blackwell, published: "NVIDIA's data sheet"}
server.rate: {value: 7.2Tb/s, published: "18 links of NVLink 5, each way"}
server.latency: {value: 793ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
server.header: {value: 83B, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.kernel_time: {value: 7530ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.memory_wait: {value: 571ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.ll128_pass: {value: 372ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.ll128_setup: {value: 11000ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.simple_step: {value: 1060ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.fence_time: {value: 3270ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.host_fence_time: {value: 9580ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.warp_rate: {value: 6.77GB/s, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.warp_store_rate: {value: 4.91GB/s, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.warp_ll_rate: {value: 7.79GB/s, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.warp_multimem_rate: {value: 1.99GB/s, assumed: "fitted to nccl-tests on GB200 and GB300"}
cpu.enqueue_time: {value: 4780ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
cpu.proxy_time: {value: 468ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
cpu.proxy_latency: {value: 1090ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
cpu.flag_rate: {value: 4.93GB/s, assumed: "fitted to nccl-tests on GB200 and GB300"}
