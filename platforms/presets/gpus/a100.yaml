title: NVIDIA A100 (SXM4)
architecture: {value: ampere, published: "NVIDIA's data sheet"}
server.rate: {value: 2.4Tb/s, published: "twelve links of NVLink 3, each way"}
server.latency: {value: 614ns, assumed: "fitted to nccl-tests on A100"}
server.header: {value: 118B, assumed: "fitted to nccl-tests on A100"}
gpu.kernel_time: {value: 8190ns, assumed: "fitted to nccl-tests on A100"}
gpu.ll_pass: {value: 313ns, assumed: "fitted to nccl-tests on A100"}
gpu.ll128_pass: {value: 574ns, assumed: "fitted to nccl-tests on A100"}
gpu.simple_step: {value: 5230ns, assumed: "fitted to nccl-tests on A100"}
gpu.warp_rate: {value: 4.87GB/s, assumed: "fitted to nccl-tests on A100"}
gpu.warp_store_rate: {value: 5.42GB/s, assumed: "fitted to nccl-tests on A100"}
gpu.warp_ll_rate: {value: 3.69GB/s, assumed: "fitted to nccl-tests on A100"}
cpu.enqueue_time: {value: 4690ns, assumed: "fitted to nccl-tests on A100"}
cpu.proxy_time: {value: 574ns, assumed: "fitted to nccl-tests on A100"}
cpu.proxy_latency: {value: 1190ns, assumed: "fitted to nccl-tests on A100"}
cpu.flag_rate: {value: 9.51GB/s, assumed: "fitted to nccl-tests on A100"}
