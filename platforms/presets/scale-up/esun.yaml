title: Ethernet for Scale-Up Networking 1.0, under SUE's transport
left_out: "Atomics, tiers of switches, and congestion control"
link_rate: {value: 800Gb/s, assumed: "as SUE"}
ports: {value: 1024, assumed: "as SUE"}
server.mesh: {value: false, published: "it defines how switches forward"}
server.packet: {value: 256B, assumed: "as SUE; it leaves the transport open"}
server.header: {value: 16B, assumed: "as SUE"}
server.frame: {value: 4096B, assumed: "as SUE"}
server.frame_header: {value: 54B, assumed: "Ethernet's 38 and its own 4, as in a SONiC test plan; and SUE's 12 for reliability"}
server.latency: {value: 470ns, assumed: "as SUE"}
server.switch_latency: {value: 250ns, assumed: "as SUE"}
server.reduces: {value: false, assumed: "none is known"}
