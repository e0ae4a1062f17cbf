title: InfiniBand EDR, 100 Gb/s
left_out: "The subnet manager's own traffic, partitions and multicast"
nic.transport: {value: infiniband, published: "the reliable connection"}
switch.chip: {value: switch-ib-2, assumed: "the switch of this generation"}
nic.chip: {value: connectx-5, assumed: "the NIC of this generation"}
switch.routing: {value: static, assumed: "as most clusters of this generation ran"}
nic.placement: {value: in-order, assumed: "the standard reliable connection"}
link.latency: {value: 70ns, assumed: "fitted to a measured SHARP all-reduce of 2.83us on 128 hosts (validation row 25), but no lower than 2m of copper"}
