title: A GPU of NVIDIA GB200 NVL72
architecture: {value: blackwell, published: "NVIDIA's data sheet"}
server.rate: {value: 7.2Tb/s, published: "18 links of NVLink 5, each way"}
server.latency: {value: 912ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
server.header: {value: 86B, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.kernel_time: {value: 7340ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.ll_pass: {value: 485ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.ll128_pass: {value: 460ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.ll128_setup: {value: 11000ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.simple_step: {value: 1230ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.fence_time: {value: 5570ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.warp_rate: {value: 6.32GB/s, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.warp_store_rate: {value: 5.05GB/s, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.warp_ll_rate: {value: 5.69GB/s, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.warp_multimem_rate: {value: 2.33GB/s, assumed: "fitted to nccl-tests on GB200 and GB300"}
cpu.enqueue_time: {value: 4740ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
cpu.proxy_time: {value: 464ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
cpu.proxy_latency: {value: 1230ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
cpu.flag_rate: {value: 8.23GB/s, assumed: "fitted to nccl-tests on GB200 and GB300"}
