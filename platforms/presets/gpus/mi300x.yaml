title: AMD Instinct MI300X, under RCCL
left_out: "RCCL's own algorithms and tuning, such as MSCCL's; nothing is fitted to it"
architecture: {value: hopper, assumed: "RCCL is taken to search and tune as NCCL does for the H100"}
server.rate: {value: 3584Gb/s, assumed: "7 links of Infinity Fabric at 64 GB/s each way, as recalled from AMD's data sheet"}
server.mesh: {value: true, assumed: "a link to each of 7 others, as recalled from AMD's data sheet"}
server.reduces: {value: false, assumed: "a mesh has no switch"}
server.latency: {value: 500ns, assumed: "not public"}
server.header: {value: 32B, assumed: "not public"}
gpu.kernel_time: {value: 4350ns, assumed: "not fitted; as NCCL on the H100"}
gpu.memory_wait: {value: 453ns, assumed: "not fitted; as NCCL on the H100"}
gpu.ll128_pass: {value: 370ns, assumed: "not fitted; as NCCL on the H100"}
gpu.ll128_setup: {value: 11600ns, assumed: "not fitted; as NCCL on the H100"}
gpu.simple_step: {value: 897ns, assumed: "not fitted; as NCCL on the H100"}
gpu.fence_time: {value: 3270ns, assumed: "not fitted; as NCCL on the H100"}
gpu.host_fence_time: {value: 6440ns, assumed: "not fitted; as NCCL on the H100"}
gpu.warp_rate: {value: 7.51GB/s, assumed: "not fitted; as NCCL on the H100"}
gpu.warp_store_rate: {value: 4.47GB/s, assumed: "not fitted; as NCCL on the H100"}
gpu.warp_ll_rate: {value: 6.63GB/s, assumed: "not fitted; as NCCL on the H100"}
gpu.warp_multimem_rate: {value: 2.03GB/s, assumed: "not fitted; as NCCL on the H100"}
cpu.enqueue_time: {value: 4860ns, assumed: "not fitted; as NCCL on the H100"}
cpu.proxy_time: {value: 512ns, assumed: "not fitted; as NCCL on the H100"}
cpu.proxy_latency: {value: 1100ns, assumed: "not fitted; as NCCL on the H100"}
cpu.flag_rate: {value: 5.97GB/s, assumed: "not fitted; as NCCL on the H100"}
gpu.memory: {value: 192GB, assumed: "as recalled from AMD's data sheet"}
gpu.memory_rate: {value: 5.3TB/s, assumed: "as recalled from AMD's data sheet"}
gpu.sms: {value: 304, assumed: "its compute units, as recalled from AMD's data sheet"}
gpu.gemm_tflops: {value: 668, assumed: "the best found, as recalled from Stas Bekman's ml-engineering"}
gpu.fp8_tflops: {value: 1200, assumed: "1.8 times that, as on the H100"}
gpu.attention_tflops: {value: 450, assumed: "two thirds of its GEMM"}
gpu.sustained_clock: {value: 0.806, assumed: "not fitted; as the H100's"}
gpu.kernel_gap: {value: 3us, assumed: "as the H100's"}
cpu.sync_time: {value: 265us, assumed: "as the H100's"}
cpu.launch_time: {value: 79us, assumed: "as the H100's"}
