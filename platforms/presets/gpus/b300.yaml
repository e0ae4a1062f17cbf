title: NVIDIA B300
architecture: {value: blackwell, published: "NVIDIA's data sheet"}
server.rate: {value: 7.2Tb/s, published: "18 links of NVLink 5, each way"}
server.latency: {value: 759ns, assumed: "fitted to nccl-tests on B200 and B300"}
server.header: {value: 84B, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.kernel_time: {value: 7660ns, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.ll_pass: {value: 426ns, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.ll128_pass: {value: 457ns, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.ll128_setup: {value: 11400ns, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.simple_step: {value: 1280ns, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.fence_time: {value: 6270ns, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.warp_rate: {value: 5.96GB/s, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.warp_store_rate: {value: 4.53GB/s, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.warp_ll_rate: {value: 6.13GB/s, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.warp_multimem_rate: {value: 2.36GB/s, assumed: "fitted to nccl-tests on B200 and B300"}
cpu.enqueue_time: {value: 4760ns, assumed: "fitted to nccl-tests on B200 and B300"}
cpu.proxy_time: {value: 462ns, assumed: "fitted to nccl-tests on B200 and B300"}
cpu.proxy_latency: {value: 1220ns, assumed: "fitted to nccl-tests on B200 and B300"}
cpu.flag_rate: {value: 8.17GB/s, assumed: "fitted to nccl-tests on B200 and B300"}
