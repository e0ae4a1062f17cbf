title: RoCEv2 with ECMP, PFC and DCQCN
left_out: "VLAN tags, IPv6, and DCQCN's fixed-point arithmetic"
nic.transport: {value: roce, published: "RoCEv2 on IPv4, without a VLAN tag"}
switch.chip: {value: spectrum-4, assumed: "one chip for all Ethernet fabrics, so that they differ only in policy"}
nic.chip: {value: connectx-8, assumed: "the 800G NIC; a real one has two Ethernet ports of 400G"}
link.latency: {value: 120ns, assumed: "FEC and a short cable, as for InfiniBand"}
switch.routing: {value: ecmp, published: "Zhu et al., SIGCOMM 2015"}
nic.congestion: {value: dcqcn, published: "Zhu et al., SIGCOMM 2015"}
nic.placement: {value: in-order, assumed: "the standard reliable connection"}
