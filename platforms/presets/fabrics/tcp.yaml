title: TCP on lossy Ethernet
left_out: "HyStart, pacing, and the restart after an idle period"
nic.transport: {value: tcp, published: "on IPv4, with SACK and timestamps"}
switch.chip: {value: spectrum-4, assumed: "one chip for all Ethernet fabrics, so that they differ only in policy"}
nic.chip: {value: connectx-8, assumed: "the 800G NIC; a real one has two Ethernet ports of 400G"}
link.latency: {value: 120ns, assumed: "FEC and a short cable, as for InfiniBand"}
switch.routing: {value: ecmp, assumed: "as data centres run it"}
switch.pfc: {value: none, assumed: "TCP expects loss"}
nic.congestion: {value: dctcp, assumed: "the usual choice in a data centre; cubic is Linux's default"}
nic.mtu: {value: 8928B, assumed: "jumbo frames of 9,000 bytes, less IP, TCP and a message's header"}
nic.queue_pairs: {value: 8, assumed: "sockets for each transfer, as NCCL's tuned settings have"}
nic.tail_probes: {value: 1, published: "RFC 8985 allows one before a timeout"}
nic.tail_probe_delay: {value: 2ms, published: "TCP_TIMEOUT_MIN_US in Linux"}
nic.retries: {value: 15, assumed: "Linux's tcp_retries2, as recalled"}
host.cores: {value: 16, assumed: "a GPU's share of a server with 128 cores"}
host.packet_cost: {value: 300ns, assumed: "with the copy rate, about 41 Gb/s a core, which is typical of Linux with all offloads"}
host.copy_rate: {value: 50Gb/s, assumed: "see host.packet_cost"}
