title: A GPU of NVIDIA GB300 NVL72
architecture: {value: blackwell, published: "NVIDIA's data sheet"}
server.rate: {value: 7.2Tb/s, published: "18 links of NVLink 5, each way"}
server.latency: {value: 933ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
server.header: {value: 85B, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.kernel_time: {value: 7340ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.ll_pass: {value: 458ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.ll128_pass: {value: 479ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.ll128_setup: {value: 11500ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.simple_step: {value: 3080ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.fence_time: {value: 3690ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.warp_rate: {value: 5.91GB/s, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.warp_store_rate: {value: 5.16GB/s, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.warp_ll_rate: {value: 5.18GB/s, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.warp_multimem_rate: {value: 2.2GB/s, assumed: "fitted to nccl-tests on GB200 and GB300"}
cpu.enqueue_time: {value: 4780ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
cpu.proxy_time: {value: 531ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
cpu.proxy_latency: {value: 1130ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
cpu.flag_rate: {value: 8.18GB/s, assumed: "fitted to nccl-tests on GB200 and GB300"}
