title: NVIDIA V100 (SXM2)
architecture: {value: volta, published: "NVIDIA's data sheet"}
server.rate: {value: 1.2Tb/s, published: "six links of NVLink 2, each way"}
server.latency: {value: 479ns, assumed: "fitted to nccl-tests on V100"}
server.header: {value: 109B, assumed: "fitted to nccl-tests on V100"}
gpu.kernel_time: {value: 5900ns, assumed: "fitted to nccl-tests on V100"}
gpu.ll_pass: {value: 289ns, assumed: "fitted to nccl-tests on V100"}
gpu.ll128_pass: {value: 643ns, assumed: "fitted to nccl-tests on V100"}
gpu.simple_step: {value: 6800ns, assumed: "fitted to nccl-tests on V100"}
gpu.warp_rate: {value: 5.06GB/s, assumed: "fitted to nccl-tests on V100"}
gpu.warp_store_rate: {value: 5.16GB/s, assumed: "fitted to nccl-tests on V100"}
gpu.warp_ll_rate: {value: 2.01GB/s, assumed: "fitted to nccl-tests on V100"}
cpu.enqueue_time: {value: 4660ns, assumed: "fitted to nccl-tests on V100"}
cpu.proxy_time: {value: 577ns, assumed: "fitted to nccl-tests on V100"}
cpu.proxy_latency: {value: 1250ns, assumed: "fitted to nccl-tests on V100"}
cpu.flag_rate: {value: 9.49GB/s, assumed: "fitted to nccl-tests on V100"}
