title: NVIDIA H200 (SXM5)
architecture: {value: hopper, published: "NVIDIA's data sheet"}
server.rate: {value: 3.6Tb/s, published: "18 links of NVLink 4, each way"}
server.latency: {value: 381ns, assumed: "fitted to nccl-tests on H100 and H200"}
server.header: {value: 80B, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.kernel_time: {value: 4830ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.ll_pass: {value: 393ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.ll128_pass: {value: 435ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.ll128_setup: {value: 12000ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.simple_step: {value: 1240ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.fence_time: {value: 4370ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.warp_rate: {value: 6.9GB/s, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.warp_store_rate: {value: 4.26GB/s, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.warp_ll_rate: {value: 5.84GB/s, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.warp_multimem_rate: {value: 2.44GB/s, assumed: "fitted to nccl-tests on H100 and H200"}
cpu.enqueue_time: {value: 4850ns, assumed: "fitted to nccl-tests on H100 and H200"}
cpu.proxy_time: {value: 429ns, assumed: "fitted to nccl-tests on H100 and H200"}
cpu.proxy_latency: {value: 1100ns, assumed: "fitted to nccl-tests on H100 and H200"}
cpu.flag_rate: {value: 8.25GB/s, assumed: "fitted to nccl-tests on H100 and H200"}
