setup:
  - apiVersion: kubecast/v1
    kind: NodePool
    metadata:
      name: main
    spec:
      count: 3
      autoscale: {max: 135, idleTime: 2m}
      template: {status: {allocatable: {cpu: 8}}}
  - apiVersion: kueue.x-k8s.io/v1beta2
    kind: Topology
    metadata:
      name: fabric
    spec:
      levels: [{nodeLabel: kubernetes.io/hostname}]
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
      queueingStrategy: StrictFIFO
      admissionChecksStrategy: {admissionChecks: [{name: review}]}
      resourceGroups: [{coveredResources: [cpu, memory, nvidia.com/gpu], flavors: [{name: racked, resources: [{name: cpu, nominalQuota: 11}, {name: memory, nominalQuota: 40Gi}, {name: nvidia.com/gpu, nominalQuota: 3}]}]}]
  - apiVersion: kueue.x-k8s.io/v1beta2
    kind: LocalQueue
    metadata:
      name: q0
    spec:
      clusterQueue: q0
  - apiVersion: kubecast/v1
    kind: Scenario
    spec:
      seed: 763
      until: 40m
rest:
  - apiVersion: batch/v1
    kind: CronJob
    metadata:
      name: w0
    spec:
      schedule: '*/7 * * * *'
      jobTemplate: {spec: {template: {metadata: {labels: {app: red}}, spec: {containers: []}}}}
  - apiVersion: kubecast/v1
    kind: Arrivals
    metadata:
      name: w3
    spec:
      from: 100
      interval: 10s
      templates: [{object: {apiVersion: batch/v1, kind: Job, metadata: {name: w3, labels: {kueue.x-k8s.io/queue-name: q0}}, spec: {parallelism: 4, template: {metadata: {annotations: {kubecast/duration: exponential(3m)}}, spec: {containers: [{name: main, image: work, resources: {requests: {cpu: 'uniform(100m, 3)'}}}], restartPolicy: Never}}}}}]
