title: NVIDIA H100 (SXM5)
architecture: {value: hopper, published: "NVIDIA's data sheet"}
server.rate: {value: 3.6Tb/s, published: "18 links of NVLink 4, each way"}
server.latency: {value: 378ns, assumed: "fitted to nccl-tests on H100 and H200"}
server.header: {value: 77B, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.kernel_time: {value: 4410ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.memory_wait: {value: 427ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.ll128_pass: {value: 401ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.ll128_setup: {value: 11400ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.simple_step: {value: 906ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.fence_time: {value: 3110ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.host_fence_time: {value: 6070ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.warp_rate: {value: 6.81GB/s, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.warp_store_rate: {value: 4.41GB/s, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.warp_ll_rate: {value: 5.84GB/s, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.warp_multimem_rate: {value: 1.95GB/s, assumed: "fitted to nccl-tests on H100 and H200"}
cpu.enqueue_time: {value: 4850ns, assumed: "fitted to nccl-tests on H100 and H200"}
cpu.proxy_time: {value: 447ns, assumed: "fitted to nccl-tests on H100 and H200"}
cpu.proxy_latency: {value: 1000ns, assumed: "fitted to nccl-tests on H100 and H200"}
cpu.flag_rate: {value: 5.93GB/s, assumed: "fitted to nccl-tests on H100 and H200"}
