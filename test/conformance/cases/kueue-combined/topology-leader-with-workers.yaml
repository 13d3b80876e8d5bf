# Pod sets of one group share a rack: the workers alone would fit the tighter rack, but not with their leader. A second
# group, which only prefers one rack, spreads over what is left.
apiVersion: kubecast/v1
kind: Scenario
metadata:
  name: topology-leader-with-workers
  annotations: {conformance/checkpoints: 8s 17s}
---
apiVersion: config.kueue.x-k8s.io/v1beta2
kind: Configuration
integrations:
  frameworks: [batch/job, pod]
---
apiVersion: v1
kind: Node
metadata: {name: r1-a, labels: {pool: main, example.com/rack: r1}}
status: {allocatable: {cpu: "4", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: r1-b, labels: {pool: main, example.com/rack: r1}}
status: {allocatable: {cpu: "4", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: r2-a, labels: {pool: main, example.com/rack: r2}}
status: {allocatable: {cpu: "5", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: r2-b, labels: {pool: main, example.com/rack: r2}}
status: {allocatable: {cpu: "6", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: r3-a, labels: {pool: main, example.com/rack: r3}}
status: {allocatable: {cpu: "9", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: r3-b, labels: {pool: main, example.com/rack: r3}}
status: {allocatable: {cpu: "5", memory: 32Gi}}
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
apiVersion: v1
kind: Pod
metadata:
  name: a-leader
  labels: {kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/pod-group-name: a}
  annotations: {kueue.x-k8s.io/pod-group-total-count: "5", kueue.x-k8s.io/podset-required-topology: example.com/rack, kueue.x-k8s.io/podset-group-name: all}
spec:
  restartPolicy: Never
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: busybox, resources: {requests: {cpu: "1"}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: a-0
  labels: {kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/pod-group-name: a, rank: "1"}
  annotations: {kueue.x-k8s.io/pod-group-total-count: "5", kueue.x-k8s.io/podset-required-topology: example.com/rack, kueue.x-k8s.io/podset-group-name: all, kueue.x-k8s.io/pod-group-pod-index-label: rank}
spec:
  restartPolicy: Never
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: busybox, resources: {requests: {cpu: "2"}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: a-1
  labels: {kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/pod-group-name: a, rank: "2"}
  annotations: {kueue.x-k8s.io/pod-group-total-count: "5", kueue.x-k8s.io/podset-required-topology: example.com/rack, kueue.x-k8s.io/podset-group-name: all, kueue.x-k8s.io/pod-group-pod-index-label: rank}
spec:
  restartPolicy: Never
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: busybox, resources: {requests: {cpu: "2"}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: a-2
  labels: {kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/pod-group-name: a, rank: "3"}
  annotations: {kueue.x-k8s.io/pod-group-total-count: "5", kueue.x-k8s.io/podset-required-topology: example.com/rack, kueue.x-k8s.io/podset-group-name: all, kueue.x-k8s.io/pod-group-pod-index-label: rank}
spec:
  restartPolicy: Never
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: busybox, resources: {requests: {cpu: "2"}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: a-3
  labels: {kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/pod-group-name: a, rank: "4"}
  annotations: {kueue.x-k8s.io/pod-group-total-count: "5", kueue.x-k8s.io/podset-required-topology: example.com/rack, kueue.x-k8s.io/podset-group-name: all, kueue.x-k8s.io/pod-group-pod-index-label: rank}
spec:
  restartPolicy: Never
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: busybox, resources: {requests: {cpu: "2"}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: rest
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {kubecast/at: 10s}
spec:
  parallelism: 9
  completions: 9
  template:
    metadata: {annotations: {kueue.x-k8s.io/podset-preferred-topology: example.com/rack}}
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 1
      containers: [{name: main, image: busybox, resources: {requests: {cpu: "2"}}}]
