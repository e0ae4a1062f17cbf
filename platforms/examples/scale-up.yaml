# A rack of 72 GPUs on Scale-Up Ethernet, with one link that damages frames. Try the other protocols.
weft: 1
topology: {kind: fat-tree, hosts: 72}
server:
  gpus: 72
  fabric: sue
  faults: [{gpu: 5, cable: 2, state: corrupt, loss: 1%}]
workload: {kind: allreduce, size: 256KiB}
sim: {payload: true}
