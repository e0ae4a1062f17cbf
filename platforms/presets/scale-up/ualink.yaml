title: UALink 200G, version 2.0
left_out: "Atomics, the layout of its transaction flits, and its security"
link_rate: {value: 800Gb/s, published: "a station of 4 lanes, in the consortium's blog"}
ports: {value: 1024, published: "its accelerators at most, in the consortium's blog"}
server.mesh: {value: false, published: "the consortium's blog"}
server.packet: {value: 256B, published: "the consortium's blog"}
server.header: {value: 12B, assumed: "a compressed request of 8 and a response of 4, as recalled; with the flits, that gives the published 93%"}
server.flit: {value: 640B, published: "the consortium's blog"}
server.flit_header: {value: 12B, assumed: "headers and a CRC, as recalled"}
server.latency: {value: 450ns, assumed: "the consortium gives a round trip of under 1 us"}
server.switch_latency: {value: 250ns, published: "its target for 100 Tb/s, in the consortium's blog"}
server.reduces: {value: true, published: "in-network compute, from version 2.0 on"}
