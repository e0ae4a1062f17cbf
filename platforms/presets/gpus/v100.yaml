title: NVIDIA V100 (SXM2)
architecture: {value: volta, published: "NVIDIA's data sheet"}
server.rate: {value: 1.2Tb/s, published: "six links of NVLink 2, each way"}
server.latency: {value: 453ns, assumed: "fitted to nccl-tests on V100"}
server.header: {value: 83B, assumed: "fitted to nccl-tests on V100"}
gpu.kernel_time: {value: 5020ns, assumed: "fitted to nccl-tests on V100"}
gpu.memory_wait: {value: 522ns, assumed: "fitted to nccl-tests on V100"}
gpu.ll128_pass: {value: 388ns, assumed: "fitted to nccl-tests on V100"}
gpu.ll128_setup: {value: 11400ns, assumed: "fitted to nccl-tests on V100"}
gpu.simple_step: {value: 962ns, assumed: "fitted to nccl-tests on V100"}
gpu.fence_time: {value: 3470ns, assumed: "fitted to nccl-tests on V100"}
gpu.host_fence_time: {value: 7150ns, assumed: "fitted to nccl-tests on V100"}
gpu.warp_rate: {value: 2.71GB/s, assumed: "fitted to nccl-tests on V100"}
gpu.warp_store_rate: {value: 2.77GB/s, assumed: "fitted to nccl-tests on V100"}
gpu.warp_ll_rate: {value: 1.68GB/s, assumed: "fitted to nccl-tests on V100"}
cpu.enqueue_time: {value: 4780ns, assumed: "fitted to nccl-tests on V100"}
cpu.proxy_time: {value: 550ns, assumed: "fitted to nccl-tests on V100"}
cpu.proxy_latency: {value: 1350ns, assumed: "fitted to nccl-tests on V100"}
cpu.flag_rate: {value: 9.97GB/s, assumed: "fitted to nccl-tests on V100"}
gpu.memory: {value: 32GiB, published: "NVIDIA's data sheet"}
gpu.memory_rate: {value: 900GB/s, published: "NVIDIA's data sheet"}
gpu.sms: {value: 80, published: "NVIDIA's data sheet"}
gpu.gemm_tflops: {value: 108, assumed: "87% of its peak, as on the A100"}
gpu.attention_tflops: {value: 35, assumed: "no fused kernel; a third of its GEMM"}
gpu.sustained_clock: {value: 0.852, assumed: "as the A100's"}
gpu.kernel_gap: {value: 3us, published: "AIConfigurator's figure for an operator"}
cpu.sync_time: {value: 265us, assumed: "fitted to Megatron's runs of DeepSeek-V3 and Qwen3"}
cpu.launch_time: {value: 79us, assumed: "fitted to Megatron's runs of DeepSeek-V3 and Qwen3"}
