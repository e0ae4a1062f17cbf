title: InfiniBand HDR, 200 Gb/s
left_out: "The subnet manager's own traffic, partitions and multicast"
nic.transport: {value: infiniband, published: "the reliable connection"}
switch.chip: {value: quantum, assumed: "the switch of this generation"}
nic.chip: {value: connectx-6, assumed: "the NIC of this generation"}
switch.routing: {value: adaptive, assumed: "as AI clusters run it"}
nic.placement: {value: direct, assumed: "adaptive routing needs it"}
link.latency: {value: 120ns, assumed: "FEC and a short cable; taken to be NDR's, which is fitted to a measured hop (validation row 16)"}
