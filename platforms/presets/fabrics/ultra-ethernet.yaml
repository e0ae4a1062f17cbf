title: Modelled on Ultra Ethernet, with sprayed packets, trimming and NSCC
left_out: "The shorter SES headers, the receiver's window penalty, and RODL"
nic.transport: {value: uet, published: "on UDP and IPv4 with a CRC, in the consortium's reference provider"}
switch.chip: {value: tomahawk-6, assumed: "the first large switch that trims"}
nic.chip: {value: uec-800, assumed: "no vendor's figures are public"}
reduction.preset: {value: uec-collectives, assumed: "version 1.1's in-network collectives"}
link.latency: {value: 120ns, assumed: "FEC and a short cable, as for InfiniBand"}
switch.routing: {value: ecmp, published: "switches hash the entropy value: a paraphrase of version 1.1"}
switch.pfc: {value: none, assumed: "trimming takes the place of pauses"}
nic.congestion: {value: nscc, assumed: "the consortium's htsim runs it by default"}
