title: NVIDIA V100 (SXM2)
architecture: {value: volta, published: "NVIDIA's data sheet"}
server.rate: {value: 1.2Tb/s, published: "six links of NVLink 2, each way"}
server.latency: {value: 327ns, assumed: "fitted to nccl-tests on V100"}
server.header: {value: 86B, assumed: "fitted to nccl-tests on V100"}
gpu.kernel_time: {value: 4190ns, assumed: "fitted to nccl-tests on V100"}
gpu.memory_wait: {value: 462ns, assumed: "fitted to nccl-tests on V100"}
gpu.ll128_pass: {value: 442ns, assumed: "fitted to nccl-tests on V100"}
gpu.ll128_setup: {value: 12700ns, assumed: "fitted to nccl-tests on V100"}
gpu.simple_step: {value: 856ns, assumed: "fitted to nccl-tests on V100"}
gpu.fence_time: {value: 7060ns, assumed: "fitted to nccl-tests on V100"}
gpu.warp_rate: {value: 5.87GB/s, assumed: "fitted to nccl-tests on V100"}
gpu.warp_store_rate: {value: 4.18GB/s, assumed: "fitted to nccl-tests on V100"}
gpu.warp_ll_rate: {value: 1.76GB/s, assumed: "fitted to nccl-tests on V100"}
cpu.enqueue_time: {value: 4720ns, assumed: "fitted to nccl-tests on V100"}
cpu.proxy_time: {value: 470ns, assumed: "fitted to nccl-tests on V100"}
cpu.proxy_latency: {value: 1360ns, assumed: "fitted to nccl-tests on V100"}
cpu.flag_rate: {value: 8.84GB/s, assumed: "fitted to nccl-tests on V100"}
