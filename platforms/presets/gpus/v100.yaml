title: NVIDIA V100 (SXM2)
architecture: {value: volta, published: "NVIDIA's data sheet"}
server.rate: {value: 1.2Tb/s, published: "six links of NVLink 2, each way"}
server.latency: {value: 332ns, assumed: "fitted to nccl-tests on V100"}
server.header: {value: 95B, assumed: "fitted to nccl-tests on V100"}
gpu.kernel_time: {value: 4240ns, assumed: "fitted to nccl-tests on V100"}
gpu.ll_pass: {value: 451ns, assumed: "fitted to nccl-tests on V100"}
gpu.ll128_pass: {value: 454ns, assumed: "fitted to nccl-tests on V100"}
gpu.ll128_setup: {value: 11900ns, assumed: "fitted to nccl-tests on V100"}
gpu.simple_step: {value: 1180ns, assumed: "fitted to nccl-tests on V100"}
gpu.fence_time: {value: 7320ns, assumed: "fitted to nccl-tests on V100"}
gpu.warp_rate: {value: 5.93GB/s, assumed: "fitted to nccl-tests on V100"}
gpu.warp_store_rate: {value: 3.77GB/s, assumed: "fitted to nccl-tests on V100"}
gpu.warp_ll_rate: {value: 1.77GB/s, assumed: "fitted to nccl-tests on V100"}
cpu.enqueue_time: {value: 4710ns, assumed: "fitted to nccl-tests on V100"}
cpu.proxy_time: {value: 463ns, assumed: "fitted to nccl-tests on V100"}
cpu.proxy_latency: {value: 1390ns, assumed: "fitted to nccl-tests on V100"}
cpu.flag_rate: {value: 8.74GB/s, assumed: "fitted to nccl-tests on V100"}
