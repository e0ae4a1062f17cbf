title: RoCEv2 as Meta runs it, with PFC and clear-to-send but no DCQCN
left_out: "Traffic engineering that reacts during a run"
nic.transport: {value: roce, published: "Gangidi et al., SIGCOMM 2024"}
switch.chip: {value: spectrum-4, assumed: "one chip for all Ethernet fabrics, so that they differ only in policy"}
nic.chip: {value: connectx-8, assumed: "the 800G NIC; a real one has two Ethernet ports of 400G"}
link.latency: {value: 120ns, assumed: "FEC and a short cable, as for InfiniBand"}
switch.routing: {value: ecmp, published: "Gangidi et al.; their traffic engineering is switch.routing: engineered"}
switch.hash_queue_pair: {value: true, published: "the enhanced ECMP of Gangidi et al."}
nic.congestion: {value: none, published: "Gangidi et al., for their 400G fabric"}
nic.queue_pairs: {value: 16, published: "Gangidi et al., for language models"}
nic.clear_to_send: {value: true, published: "Gangidi et al."}
nic.slot_size: {value: 256KiB, assumed: "NCCL's 4MiB for a channel, in as many slots as there are queue pairs"}
nic.placement: {value: in-order, assumed: "the standard reliable connection"}
