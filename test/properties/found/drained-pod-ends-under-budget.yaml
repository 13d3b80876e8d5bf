setup:
  - apiVersion: kubecast/v1
    kind: NodePool
    metadata:
      name: main
    spec:
      count: 130
      topology: [{label: topology.kubernetes.io/zone, values: [a]}, {label: example.com/rack, size: 2}]
      template: {status: {allocatable: {cpu: 4}}}
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata:
      name: budget
    spec:
      selector: {}
  - apiVersion: kueue.x-k8s.io/v1beta2
    kind: Topology
    metadata:
      name: fabric
    spec:
      levels: [{nodeLabel: example.com/rack}]
  - apiVersion: kueue.x-k8s.io/v1beta2
    kind: ResourceFlavor
    metadata:
      name: racked
    spec:
      nodeLabels: {kubecast/pool: main}
      topologyName: fabric
  - apiVersion: kueue.x-k8s.io/v1beta2
    kind: ClusterQueue
    metadata:
      name: q2
    spec:
      namespaceSelector: {}
      resourceGroups: [{coveredResources: [cpu, memory, nvidia.com/gpu], flavors: [{name: racked, resources: [{name: cpu, nominalQuota: 10}, {name: memory, nominalQuota: 40Gi}, {name: nvidia.com/gpu, nominalQuota: 0}]}]}]
  - apiVersion: kueue.x-k8s.io/v1beta2
    kind: LocalQueue
    metadata:
      name: q2
    spec:
      clusterQueue: q2
  - apiVersion: kubecast/v1
    kind: Scenario
    spec:
      seed: 216
      until: 40m
      timeline: [{at: 190, kubectl: drain -l topology.kubernetes.io/zone=a --ignore-daemonsets --force}]
rest:
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: w3
      labels: {kueue.x-k8s.io/queue-name: q2}
    spec:
      template: {metadata: {labels: {app: blue}, annotations: {kubecast/duration: exponential(3m), kueue.x-k8s.io/podset-preferred-topology: example.com/rack}}, spec: {containers: [{name: main, image: work, resources: {requests: {cpu: 1}}}], restartPolicy: Never}}
