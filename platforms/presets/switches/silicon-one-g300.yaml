title: Cisco Silicon One G300 (102.4 Tb/s)
left_out: "Its programmable pipeline, and Cisco's own rule for balancing paths"
network: {value: ethernet, published: "the product's name"}
ports: {value: 512, assumed: "at 200G, as recalled"}
rate: {value: 1.6Tb/s, assumed: "64 ports, as recalled"}
capacity: {value: 102.4Tb/s, published: "press reports"}
features: {value: "global load balancing", assumed: "press reports give it path-based balancing"}
switch.buffer: {value: 252MB, assumed: "as recalled, though that is less than FBOSS gives the G200"}
switch.slices: {value: 1, published: "one shared buffer, in press reports"}
switch.cell: {value: 512B, assumed: "not public; as the G200"}
switch.latency: {value: 650ns, assumed: "not public; as Tomahawk 6"}
switch.clock: {value: 1.25GHz, assumed: "not public; usual for this class of chip"}
pipes: {value: 32, assumed: "not public; as Tomahawk 6"}
