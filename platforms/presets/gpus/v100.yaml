title: NVIDIA V100 (SXM2)
architecture: {value: volta, published: "NVIDIA's data sheet"}
server.rate: {value: 1.2Tb/s, published: "six links of NVLink 2, each way"}
server.latency: {value: 458ns, assumed: "fitted to nccl-tests on V100"}
server.header: {value: 117B, assumed: "fitted to nccl-tests on V100"}
gpu.kernel_time: {value: 4960ns, assumed: "fitted to nccl-tests on V100"}
gpu.ll_pass: {value: 357ns, assumed: "fitted to nccl-tests on V100"}
gpu.ll128_pass: {value: 511ns, assumed: "fitted to nccl-tests on V100"}
gpu.ll128_setup: {value: 14900ns, assumed: "fitted to nccl-tests on V100"}
gpu.simple_step: {value: 3310ns, assumed: "fitted to nccl-tests on V100"}
gpu.fence_time: {value: 2910ns, assumed: "fitted to nccl-tests on V100"}
gpu.warp_rate: {value: 5.43GB/s, assumed: "fitted to nccl-tests on V100"}
gpu.warp_store_rate: {value: 4.45GB/s, assumed: "fitted to nccl-tests on V100"}
gpu.warp_ll_rate: {value: 1.81GB/s, assumed: "fitted to nccl-tests on V100"}
cpu.enqueue_time: {value: 4800ns, assumed: "fitted to nccl-tests on V100"}
cpu.proxy_time: {value: 501ns, assumed: "fitted to nccl-tests on V100"}
cpu.proxy_latency: {value: 1260ns, assumed: "fitted to nccl-tests on V100"}
cpu.flag_rate: {value: 8.6GB/s, assumed: "fitted to nccl-tests on V100"}
