title: NVIDIA A100 (SXM4)
architecture: {value: ampere, published: "NVIDIA's data sheet"}
server.rate: {value: 2.4Tb/s, published: "twelve links of NVLink 3, each way"}
server.latency: {value: 485ns, assumed: "fitted to nccl-tests on A100"}
server.header: {value: 87B, assumed: "fitted to nccl-tests on A100"}
gpu.kernel_time: {value: 6750ns, assumed: "fitted to nccl-tests on A100"}
gpu.memory_wait: {value: 605ns, assumed: "fitted to nccl-tests on A100"}
gpu.ll128_pass: {value: 384ns, assumed: "fitted to nccl-tests on A100"}
gpu.ll128_setup: {value: 11800ns, assumed: "fitted to nccl-tests on A100"}
gpu.simple_step: {value: 1020ns, assumed: "fitted to nccl-tests on A100"}
gpu.fence_time: {value: 4140ns, assumed: "fitted to nccl-tests on A100"}
gpu.host_fence_time: {value: 6940ns, assumed: "fitted to nccl-tests on A100"}
gpu.warp_rate: {value: 2.4GB/s, assumed: "fitted to nccl-tests on A100"}
gpu.warp_store_rate: {value: 3.17GB/s, assumed: "fitted to nccl-tests on A100"}
gpu.warp_ll_rate: {value: 2.45GB/s, assumed: "fitted to nccl-tests on A100"}
cpu.enqueue_time: {value: 4790ns, assumed: "fitted to nccl-tests on A100"}
cpu.proxy_time: {value: 524ns, assumed: "fitted to nccl-tests on A100"}
cpu.proxy_latency: {value: 1290ns, assumed: "fitted to nccl-tests on A100"}
cpu.flag_rate: {value: 8.12GB/s, assumed: "fitted to nccl-tests on A100"}
gpu.memory: {value: 80GiB, published: "NVIDIA's data sheet"}
gpu.memory_rate: {value: 2TB/s, published: "NVIDIA's data sheet"}
gpu.sms: {value: 108, published: "NVIDIA's data sheet"}
gpu.gemm_tflops: {value: 271, published: "the best found, in Stas Bekman's ml-engineering"}
gpu.attention_tflops: {value: 200, assumed: "FlashAttention 2 is recalled to reach 50% to 70% of the peak"}
gpu.sustained_clock: {value: 0.852, assumed: "fitted to training runs on A100"}
gpu.kernel_gap: {value: 3us, published: "AIConfigurator's figure for an operator"}
cpu.sync_time: {value: 265us, assumed: "fitted to Megatron's runs of DeepSeek-V3 and Qwen3"}
cpu.launch_time: {value: 79us, assumed: "fitted to Megatron's runs of DeepSeek-V3 and Qwen3"}
