title: Scale-Up Ethernet 1.0
left_out: "Atomics, its own go-back-N, its virtual channels, and its option of a mesh"
link_rate: {value: 800Gb/s, published: "notes on OCP's specification"}
ports: {value: 1024, published: "its accelerators at most, in notes on OCP's specification"}
server.mesh: {value: false, assumed: "the specification also allows a mesh"}
server.packet: {value: 256B, published: "notes on OCP's specification"}
server.header: {value: 16B, assumed: "an opcode and an address; a command's format is the accelerator's own"}
server.frame: {value: 4096B, published: "notes on OCP's specification"}
server.frame_header: {value: 48B, published: "12 to forward, 8 for reliability and a CRC of 4, with Ethernet's FCS, preamble and gap"}
server.latency: {value: 470ns, assumed: "as recalled, 200 ns in the endpoints and 250 in the switch; and two cables of 2 m"}
server.switch_latency: {value: 250ns, published: "Tomahawk Ultra's, in press reports"}
server.reduces: {value: false, assumed: "not in the specification, though Tomahawk Ultra has collectives of its own"}
