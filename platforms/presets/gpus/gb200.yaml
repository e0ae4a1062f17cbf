title: A GPU of NVIDIA GB200 NVL72
architecture: {value: blackwell, published: "NVIDIA's data sheet"}
server.rate: {value: 7.2Tb/s, published: "18 links of NVLink 5, each way"}
server.latency: {value: 945ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
server.header: {value: 80B, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.kernel_time: {value: 7360ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.ll_pass: {value: 440ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.ll128_pass: {value: 572ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.simple_step: {value: 3720ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.warp_rate: {value: 5.39GB/s, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.warp_store_rate: {value: 6.3GB/s, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.warp_ll_rate: {value: 4.93GB/s, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.warp_multimem_rate: {value: 2.35GB/s, assumed: "fitted to nccl-tests on GB200 and GB300"}
cpu.enqueue_time: {value: 4760ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
cpu.proxy_time: {value: 645ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
cpu.proxy_latency: {value: 1300ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
cpu.flag_rate: {value: 9.06GB/s, assumed: "fitted to nccl-tests on GB200 and GB300"}
