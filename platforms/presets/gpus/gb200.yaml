title: A GPU of NVIDIA GB200 NVL72
architecture: {value: blackwell, published: "NVIDIA's data sheet"}
server.rate: {value: 7.2Tb/s, published: "18 links of NVLink 5, each way"}
server.latency: {value: 770ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
server.header: {value: 84B, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.kernel_time: {value: 7530ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.memory_wait: {value: 591ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.ll128_pass: {value: 396ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.ll128_setup: {value: 11100ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.simple_step: {value: 989ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.fence_time: {value: 3360ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.host_fence_time: {value: 7500ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.warp_rate: {value: 6.88GB/s, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.warp_store_rate: {value: 4.87GB/s, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.warp_ll_rate: {value: 7.75GB/s, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.warp_multimem_rate: {value: 1.93GB/s, assumed: "fitted to nccl-tests on GB200 and GB300"}
cpu.enqueue_time: {value: 4780ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
cpu.proxy_time: {value: 533ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
cpu.proxy_latency: {value: 1270ns, assumed: "fitted to nccl-tests on GB200 and GB300"}
cpu.flag_rate: {value: 5.01GB/s, assumed: "fitted to nccl-tests on GB200 and GB300"}
gpu.memory: {value: 186GB, published: "NVIDIA's data sheet"}
gpu.memory_rate: {value: 8TB/s, published: "NVIDIA's data sheet"}
gpu.sms: {value: 152, assumed: "recalled"}
gpu.gemm_tflops: {value: 1822, published: "the best found, in Stas Bekman's ml-engineering"}
gpu.fp8_tflops: {value: 3616, published: "the best found, in Stas Bekman's ml-engineering"}
gpu.attention_tflops: {value: 1620, assumed: "the B200's, by their GEMMs"}
gpu.sustained_clock: {value: 0.701, assumed: "fitted to training runs on GB200"}
gpu.kernel_gap: {value: 3us, published: "AIConfigurator's figure for an operator"}
cpu.sync_time: {value: 265us, assumed: "fitted to Megatron's runs of DeepSeek-V3 and Qwen3"}
cpu.launch_time: {value: 79us, assumed: "fitted to Megatron's runs of DeepSeek-V3 and Qwen3"}
