title: InfiniBand NDR, 400 Gb/s
left_out: "The subnet manager's own traffic, partitions and multicast"
nic.transport: {value: infiniband, published: "the reliable connection"}
switch.chip: {value: quantum-2, assumed: "the switch of this generation"}
nic.chip: {value: connectx-7, assumed: "the NIC of this generation"}
switch.routing: {value: adaptive, assumed: "as AI clusters run it"}
nic.placement: {value: direct, assumed: "adaptive routing needs it"}
link.latency: {value: 120ns, assumed: "fitted to a measured hop of 0.45us (validation row 16), with a 330ns switch; FEC and a short cable"}
