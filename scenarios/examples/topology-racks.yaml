# How much longer do training jobs wait if each must fit within one rack?
#
# 64 GPU nodes in racks of 8 run small jobs, which fill the gaps on busy nodes, and 4-node training jobs. Compare the
# training jobs' wait with a required rack, and with one that is only preferred.
#   kubecast run topology-racks.yaml
#   kubecast run topology-racks.yaml --set 'Arrivals/training.spec.templates[0].object.spec.template.metadata.annotations={kueue.x-k8s.io/podset-preferred-topology: example.com/rack}'
apiVersion: kubecast/v1
kind: NodePool
metadata: {name: gpu}
spec:
  count: 64
  topology:
    - {label: example.com/rack, size: 8}
  template:
    status: {allocatable: {cpu: 96, memory: 1Ti, nvidia.com/gpu: 8}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Topology
metadata: {name: racks}
spec:
  levels: [{nodeLabel: example.com/rack}, {nodeLabel: kubernetes.io/hostname}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: gpu}
spec:
  nodeLabels: {kubecast/pool: gpu}
  topologyName: racks
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: research}
spec:
  namespaceSelector: {}
  resourceGroups:
    - coveredResources: [nvidia.com/gpu]
      flavors:
        - {name: gpu, resources: [{name: nvidia.com/gpu, nominalQuota: 512}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: main}
spec: {clusterQueue: research}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: {name: experiments}
spec:
  interval: exponential(1m)
  until: 14d
  templates:
    - object:
        apiVersion: batch/v1
        kind: Job
        metadata:
          labels: {kueue.x-k8s.io/queue-name: main}
          annotations: {kubecast/duration: exponential(1h)}
        spec:
          template:
            spec:
              restartPolicy: Never
              containers:
                - {name: main, image: trainer, resources: {limits: {nvidia.com/gpu: "choice(1, 2, 4)"}}}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: {name: training}
spec:
  interval: exponential(30m)
  until: 14d
  templates:
    - object:
        apiVersion: batch/v1
        kind: Job
        metadata:
          labels: {kueue.x-k8s.io/queue-name: main}
          annotations: {kubecast/duration: "lognormal(3h, 8h)", kubecast/gang: "true"}
        spec:
          parallelism: 4
          completions: 4
          template:
            metadata:
              annotations: {kueue.x-k8s.io/podset-required-topology: example.com/rack}
            spec:
              restartPolicy: Never
              containers:
                - {name: main, image: trainer, resources: {limits: {nvidia.com/gpu: 8}}}
