setup:
  - apiVersion: kubecast/v1
    kind: NodePool
    metadata:
      name: main
    spec:
      count: 5
      hourlyCost: 2
      topology: [{label: topology.kubernetes.io/zone, values: [a]}]
      template: {status: {allocatable: {cpu: 8, nvidia.com/gpu: 4}}}
  - apiVersion: kubecast/v1
    kind: NodePool
    metadata:
      name: extra
    spec:
      count: 3
      hourlyCost: 2
      topology: [{label: topology.kubernetes.io/zone, values: [a, b]}]
      template: {status: {allocatable: {cpu: 8, memory: 16Gi}}}
  - apiVersion: config.kueue.x-k8s.io/v1beta2
    kind: Configuration
    integrations:
      frameworks: [pod, deployment, jobset.x-k8s.io/jobset]
    waitForPodsReady:
      blockAdmission: true
  - apiVersion: kueue.x-k8s.io/v1beta2
    kind: ResourceFlavor
    metadata:
      name: plain
    spec: {}
  - apiVersion: kueue.x-k8s.io/v1beta2
    kind: AdmissionCheck
    metadata:
      name: review
      annotations: {kubecast/duration: 20s}
    spec:
      controllerName: example.com/review
  - apiVersion: kueue.x-k8s.io/v1beta2
    kind: WorkloadPriorityClass
    metadata:
      name: urgent
    value: 500
  - apiVersion: kueue.x-k8s.io/v1beta2
    kind: ClusterQueue
    metadata:
      name: q0
    spec:
      namespaceSelector: {}
      admissionChecksStrategy: {admissionChecks: [{name: review}]}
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
      resourceGroups: [{coveredResources: [cpu, memory, nvidia.com/gpu], flavors: [{name: plain, resources: [{name: cpu, nominalQuota: 7}, {name: memory, nominalQuota: 40Gi}, {name: nvidia.com/gpu, nominalQuota: 1}]}]}]
  - apiVersion: kueue.x-k8s.io/v1beta2
    kind: LocalQueue
    metadata:
      name: q1
    spec:
      clusterQueue: q1
  - apiVersion: kubecast/v1
    kind: Scenario
    spec:
      seed: 418
      until: 40m
rest:
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: w0
      labels: {kueue.x-k8s.io/queue-name: q1, kueue.x-k8s.io/priority-class: urgent}
      annotations: {kubecast/at: 100s}
    spec:
      selector: {matchLabels: {app: red}}
      template: {metadata: {labels: {app: red, work: w0}}, spec: {containers: [{name: main, image: work, resources: {requests: {cpu: 500m}}}]}}
  - apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      name: w1
      annotations: {kubecast/at: 30s}
    spec:
      selector: {matchLabels: {app: red}}
      template: {metadata: {labels: {app: red, work: w1}}, spec: {containers: [{name: main, image: work, resources: {requests: {memory: 6Gi}}}], nodeSelector: {topology.kubernetes.io/zone: b}}}
  - apiVersion: jobset.x-k8s.io/v1alpha2
    kind: JobSet
    metadata:
      name: w2
      labels: {kueue.x-k8s.io/queue-name: q0}
    spec:
      replicatedJobs: []
  - apiVersion: kubecast/v1
    kind: Arrivals
    metadata:
      name: w3
    spec:
      interval: 10s
      templates: [{object: {apiVersion: v1, kind: Pod, metadata: {name: w3, labels: {kueue.x-k8s.io/queue-name: q0}, annotations: {kubecast/duration: 0s}}, spec: {containers: [{name: main, image: work}]}}}]
  - apiVersion: batch/v1
    kind: Job
    metadata:
      name: w7
      annotations: {kubecast/at: 400s}
    spec:
      parallelism: 3
      completions: 4
      template: {metadata: {annotations: {kubecast/duration: 'uniform(1m, 9m)', kubecast/startup: 'uniform(1s, 3m)'}}, spec: {containers: [{name: main, image: work, resources: {requests: {cpu: 1}}}], restartPolicy: Never}}
  - apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      name: w8
    spec:
      selector: {matchLabels: {app: red}}
      template: {metadata: {labels: {app: red, work: w8}}, spec: {containers: [{name: main, image: work, resources: {requests: {cpu: 3}, limits: {nvidia.com/gpu: 1}}}]}}
