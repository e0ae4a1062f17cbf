# Four small jobs on an oversubscribed tree. Try workload.placement: topology-aware.
weft: 1
fabric: spectrum-x
topology: {kind: fat-tree, hosts: 24, radix: 12, oversubscription: 2}
server: {gpus: 2}
workload:
  placement: scattered
  jobs:
    - {name: train, kind: training, model: mixtral-8x7b, layers: 2, hidden: 256, feed_forward: 256,
       vocabulary: 512, sequence: 256, ranks: 8, pipeline_parallel: 2, micro_batches: 2, tflops: 20}
    - {name: serve, kind: inference, layers: 2, hidden: 512, feed_forward: 512, prompt: 256, ranks: 8,
       tensor_parallel: 2, requests: 20, output: 4, request_rate: 100000}
    - {name: save, kind: checkpoint, ranks: 4, storage: 22-23, size: 1MB, start: 50us}
    - {name: noise, kind: background, size: 64KiB, load: 5%, duration: 200us}
