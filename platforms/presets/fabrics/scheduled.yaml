title: A scheduled fabric of Jericho3-AI leaves and Ramon3 spines, with plain RoCE NICs
left_out: "Packing small packets into a cell, and reachability messages"
nic.transport: {value: roce, assumed: "the fabric asks nothing more of a NIC"}
leaves: {value: scheduled, published: "egress credits, in SAI's description of virtual output queues"}
spines: {value: cells, published: "the same"}
switch.chip: {value: jericho3-ai, assumed: "the leaf of this generation"}
spine.chip: {value: ramon3, assumed: "the cell switch of this generation"}
nic.chip: {value: connectx-8, assumed: "as for the other RoCE fabrics"}
link.latency: {value: 120ns, assumed: "FEC and a short cable, as for InfiniBand"}
switch.routing: {value: spray, assumed: "cells take the links in turn, as recalled from the Stardust paper"}
nic.placement: {value: in-order, assumed: "the fabric keeps order"}
nic.congestion: {value: none, assumed: "the fabric's credits take its place"}
cells.payload: {value: 256B, assumed: "not public; Stardust's, as recalled"}
cells.header: {value: 12B, assumed: "not public"}
cells.credit: {value: 4KiB, assumed: "not public; Stardust's, as recalled"}
cells.credit_speedup: {value: 1.02, assumed: "not public; Stardust's, as recalled"}
