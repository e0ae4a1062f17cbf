title: Spectrum-X, with adaptive routing, direct placement and telemetry
left_out: "NVIDIA's own rules for grading queues and setting rates, which are not public"
nic.transport: {value: roce, published: "RoCEv2 with PFC, in NVIDIA's nic-configuration-operator"}
switch.chip: {value: spectrum-4, assumed: "one chip for all Ethernet fabrics, so that they differ only in policy"}
nic.chip: {value: connectx-8, assumed: "the 800G NIC; a real one has two Ethernet ports of 400G"}
link.latency: {value: 120ns, assumed: "FEC and a short cable, as for InfiniBand"}
switch.routing: {value: adaptive, published: "for each packet, in the Cumulus Linux manual"}
nic.placement: {value: direct, published: "out-of-order data placement, in NVIDIA's DOCA manual"}
nic.congestion: {value: telemetry, assumed: "the rule is not public; DCQCN is off in NVIDIA's profile"}
telemetry.target: {value: 13us, published: "the delay threshold of NVIDIA's NIC profile"}
telemetry.largest_increase: {value: 1.06, published: "NVIDIA's NIC profile"}
telemetry.lost_probes: {value: 3, published: "the plane failure threshold of NVIDIA's NIC profile"}
pfc.reach: {value: 10us, assumed: "links between sites, from about 2km, are left to congestion control"}
