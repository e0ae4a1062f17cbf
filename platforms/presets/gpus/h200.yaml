title: NVIDIA H200 (SXM5)
architecture: {value: hopper, published: "NVIDIA's data sheet"}
server.rate: {value: 3.6Tb/s, published: "18 links of NVLink 4, each way"}
server.latency: {value: 457ns, assumed: "fitted to nccl-tests on H100 and H200"}
server.header: {value: 77B, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.kernel_time: {value: 5090ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.ll_pass: {value: 300ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.ll128_pass: {value: 565ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.simple_step: {value: 3680ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.warp_rate: {value: 5.37GB/s, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.warp_store_rate: {value: 6.07GB/s, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.warp_ll_rate: {value: 5.2GB/s, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.warp_multimem_rate: {value: 2.46GB/s, assumed: "fitted to nccl-tests on H100 and H200"}
cpu.enqueue_time: {value: 4710ns, assumed: "fitted to nccl-tests on H100 and H200"}
cpu.proxy_time: {value: 578ns, assumed: "fitted to nccl-tests on H100 and H200"}
cpu.proxy_latency: {value: 1100ns, assumed: "fitted to nccl-tests on H100 and H200"}
cpu.flag_rate: {value: 9.05GB/s, assumed: "fitted to nccl-tests on H100 and H200"}
