# Partial admission looks for the most pods that one rack holds. Pods and groups are placed like Jobs.
apiVersion: kubecast/v1
kind: Scenario
metadata:
  name: topology-partial-admission
  annotations: {conformance/checkpoints: 6s 14s}
---
apiVersion: config.kueue.x-k8s.io/v1beta2
kind: Configuration
integrations:
  frameworks: [batch/job, pod]
---
apiVersion: v1
kind: Node
metadata: {name: r1-a, labels: {pool: main, example.com/rack: r1}}
status: {allocatable: {cpu: "2", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: r1-b, labels: {pool: main, example.com/rack: r1}}
status: {allocatable: {cpu: "3", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: r2-a, labels: {pool: main, example.com/rack: r2}}
status: {allocatable: {cpu: "4", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: r2-b, labels: {pool: main, example.com/rack: r2}}
status: {allocatable: {cpu: "2", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: r3-a, labels: {pool: main, example.com/rack: r3}}
status: {allocatable: {cpu: "1", memory: 32Gi}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Topology
metadata: {name: racks}
spec: {levels: [{nodeLabel: example.com/rack}, {nodeLabel: kubernetes.io/hostname}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: default}
spec: {nodeLabels: {pool: main}, topologyName: racks}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: main}
spec:
  namespaceSelector: {}
  preemption: {withinClusterQueue: LowerPriority}
  resourceGroups:
    - coveredResources: [cpu]
      flavors: [{name: default, resources: [{name: cpu, nominalQuota: 100}]}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: main}
spec: {clusterQueue: main}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: elastic
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {kueue.x-k8s.io/job-min-parallelism: "3"}
spec:
  parallelism: 9
  completions: 9
  template:
    metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: example.com/rack}}
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 1
      containers: [{name: main, image: busybox, resources: {requests: {cpu: "1"}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: alone
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {kubecast/at: 8s}
spec:
  restartPolicy: Never
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: busybox, resources: {requests: {cpu: "1"}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: g-0
  labels: {kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/pod-group-name: g, kueue.x-k8s.io/pod-group-pod-index: "1"}
  annotations: {kubecast/at: 10s, kueue.x-k8s.io/pod-group-total-count: "2", kueue.x-k8s.io/podset-required-topology: example.com/rack}
spec:
  restartPolicy: Never
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: busybox, resources: {requests: {cpu: "2"}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: g-1
  labels: {kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/pod-group-name: g, kueue.x-k8s.io/pod-group-pod-index: "0"}
  annotations: {kubecast/at: 10s, kueue.x-k8s.io/pod-group-total-count: "2", kueue.x-k8s.io/podset-required-topology: example.com/rack}
spec:
  restartPolicy: Never
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: busybox, resources: {requests: {cpu: "2"}}}]
