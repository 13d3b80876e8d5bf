setup:
  - apiVersion: kubecast/v1
    kind: NodePool
    metadata:
      name: main
    spec:
      count: 2
      topology: [{label: topology.kubernetes.io/zone, values: [a, b]}, {label: example.com/rack, size: 2}]
      template: {status: {allocatable: {cpu: 4}}}
  - apiVersion: config.kueue.x-k8s.io/v1beta2
    kind: Configuration
    integrations:
      frameworks: [pod]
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
    kind: AdmissionCheck
    metadata:
      name: review
      annotations: {kubecast/duration: 20s}
    spec:
      controllerName: example.com/review
  - apiVersion: kueue.x-k8s.io/v1beta2
    kind: ClusterQueue
    metadata:
      name: q0
    spec:
      namespaceSelector: {}
      resourceGroups: [{coveredResources: [cpu, memory, nvidia.com/gpu], flavors: [{name: racked, resources: [{name: cpu, nominalQuota: 7}, {name: memory, nominalQuota: 40Gi}, {name: nvidia.com/gpu, nominalQuota: 6}]}]}]
  - apiVersion: kueue.x-k8s.io/v1beta2
    kind: LocalQueue
    metadata:
      name: q0
    spec:
      clusterQueue: q0
  - apiVersion: kueue.x-k8s.io/v1beta2
    kind: ClusterQueue
    metadata:
      name: q1
    spec:
      namespaceSelector: {}
      queueingStrategy: StrictFIFO
      admissionChecksStrategy: {admissionChecks: [{name: review}]}
      resourceGroups: [{coveredResources: [cpu, memory, nvidia.com/gpu], flavors: [{name: racked, resources: [{name: cpu, nominalQuota: 5}, {name: memory, nominalQuota: 40Gi}, {name: nvidia.com/gpu, nominalQuota: 5}]}]}]
  - apiVersion: kueue.x-k8s.io/v1beta2
    kind: LocalQueue
    metadata:
      name: q1
    spec:
      clusterQueue: q1
  - apiVersion: kubecast/v1
    kind: Scenario
    spec:
      seed: 355
rest:
  - apiVersion: kubecast/v1
    kind: Arrivals
    metadata:
      name: w2
    spec:
      count: 11
      interval: 0s
      templates: [{object: {apiVersion: v1, kind: Pod, metadata: {name: w2, labels: {kueue.x-k8s.io/queue-name: q1}}, spec: {containers: [{name: main, image: work, resources: {requests: {cpu: 'choice(1, 2)'}}}]}}}]
  - apiVersion: kubecast/v1
    kind: Arrivals
    metadata:
      name: w3
    spec:
      count: 13
      interval: exponential(40s)
      templates: [{object: {apiVersion: v1, kind: Pod, metadata: {name: w3, annotations: {kubecast/duration: 2m}}, spec: {containers: [{name: main, image: work, resources: {requests: {cpu: 3}}}]}}}]
  - apiVersion: kueue.x-k8s.io/v1beta2
    kind: Workload
    metadata:
      name: w5
    spec:
      queueName: q0
      podSets: [{name: main, template: {spec: {containers: [{name: main, image: work, resources: {requests: {cpu: 500m}, limits: {nvidia.com/gpu: 4}}}]}}}]
