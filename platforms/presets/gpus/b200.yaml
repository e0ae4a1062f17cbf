title: NVIDIA B200
architecture: {value: blackwell, published: "NVIDIA's data sheet"}
server.rate: {value: 7.2Tb/s, published: "18 links of NVLink 5, each way"}
server.latency: {value: 588ns, assumed: "fitted to nccl-tests on B200 and B300"}
server.header: {value: 85B, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.kernel_time: {value: 7540ns, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.memory_wait: {value: 591ns, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.ll128_pass: {value: 396ns, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.ll128_setup: {value: 11100ns, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.simple_step: {value: 990ns, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.fence_time: {value: 3360ns, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.host_fence_time: {value: 7500ns, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.warp_rate: {value: 6.86GB/s, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.warp_store_rate: {value: 4.87GB/s, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.warp_ll_rate: {value: 7.75GB/s, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.warp_multimem_rate: {value: 1.93GB/s, assumed: "fitted to nccl-tests on B200 and B300"}
cpu.enqueue_time: {value: 4770ns, assumed: "fitted to nccl-tests on B200 and B300"}
cpu.proxy_time: {value: 549ns, assumed: "fitted to nccl-tests on B200 and B300"}
cpu.proxy_latency: {value: 1320ns, assumed: "fitted to nccl-tests on B200 and B300"}
cpu.flag_rate: {value: 4.96GB/s, assumed: "fitted to nccl-tests on B200 and B300"}
gpu.memory: {value: 180GB, published: "NVIDIA's data sheet"}
gpu.memory_rate: {value: 8TB/s, published: "NVIDIA's data sheet"}
gpu.sms: {value: 148, assumed: "recalled"}
gpu.gemm_tflops: {value: 1745, published: "the best found, in Stas Bekman's ml-engineering"}
gpu.fp8_tflops: {value: 3433, published: "the best found, in Stas Bekman's ml-engineering"}
gpu.attention_tflops: {value: 1550, assumed: "cuDNN is recalled to reach 69% of the peak"}
gpu.sustained_clock: {value: 0.64, assumed: "the GB200's, by the root of their power limits"}
gpu.kernel_gap: {value: 3us, published: "AIConfigurator's figure for an operator"}
cpu.sync_time: {value: 265us, assumed: "fitted to Megatron's runs of DeepSeek-V3 and Qwen3"}
cpu.launch_time: {value: 79us, assumed: "fitted to Megatron's runs of DeepSeek-V3 and Qwen3"}
