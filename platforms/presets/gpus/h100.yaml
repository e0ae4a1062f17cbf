title: NVIDIA H100 (SXM5)
architecture: {value: hopper, published: "NVIDIA's data sheet"}
server.rate: {value: 3.6Tb/s, published: "18 links of NVLink 4, each way"}
server.latency: {value: 367ns, assumed: "fitted to nccl-tests on H100 and H200"}
server.header: {value: 80B, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.kernel_time: {value: 4350ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.memory_wait: {value: 453ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.ll128_pass: {value: 370ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.ll128_setup: {value: 11600ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.simple_step: {value: 897ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.fence_time: {value: 3270ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.host_fence_time: {value: 6440ns, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.warp_rate: {value: 7.51GB/s, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.warp_store_rate: {value: 4.47GB/s, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.warp_ll_rate: {value: 6.63GB/s, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.warp_multimem_rate: {value: 2.03GB/s, assumed: "fitted to nccl-tests on H100 and H200"}
cpu.enqueue_time: {value: 4860ns, assumed: "fitted to nccl-tests on H100 and H200"}
cpu.proxy_time: {value: 512ns, assumed: "fitted to nccl-tests on H100 and H200"}
cpu.proxy_latency: {value: 1100ns, assumed: "fitted to nccl-tests on H100 and H200"}
cpu.flag_rate: {value: 5.97GB/s, assumed: "fitted to nccl-tests on H100 and H200"}
gpu.memory: {value: 80GiB, published: "NVIDIA's data sheet"}
gpu.memory_rate: {value: 3.35TB/s, published: "NVIDIA's data sheet"}
gpu.sms: {value: 132, published: "NVIDIA's data sheet"}
gpu.gemm_tflops: {value: 795, published: "the best found, in Stas Bekman's ml-engineering"}
gpu.fp8_tflops: {value: 1403, published: "the best found, in Stas Bekman's ml-engineering"}
gpu.attention_tflops: {value: 740, assumed: "FlashAttention 3 is recalled to reach 75% of the peak"}
gpu.sustained_clock: {value: 0.806, assumed: "fitted to training runs on H100"}
gpu.kernel_gap: {value: 3us, published: "AIConfigurator's figure for an operator"}
cpu.sync_time: {value: 265us, assumed: "fitted to Megatron's runs of DeepSeek-V3 and Qwen3"}
cpu.launch_time: {value: 79us, assumed: "fitted to Megatron's runs of DeepSeek-V3 and Qwen3"}
