# A deleted node is replaced within the required rack if there is room. If there is none, the workload is evicted and
# admitted again elsewhere.
apiVersion: kubecast/v1
kind: Scenario
metadata:
  name: topology-no-replacement-for-deleted-node
  annotations: {conformance/checkpoints: 6s 17s 29s}
spec:
  timeline:
    - at: 9s
      kubectl: delete node r1-a
    - at: 20s
      kubectl: delete node r1-b
---
apiVersion: v1
kind: Node
metadata: {name: r1-a, labels: {pool: main, example.com/rack: r1}}
status: {allocatable: {cpu: "2", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: r1-b, labels: {pool: main, example.com/rack: r1}}
status: {allocatable: {cpu: "2", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: r1-c, labels: {pool: main, example.com/rack: r1}}
status: {allocatable: {cpu: "2", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: r2-a, labels: {pool: main, example.com/rack: r2}}
status: {allocatable: {cpu: "3", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: r2-b, labels: {pool: main, example.com/rack: r2}}
status: {allocatable: {cpu: "4", memory: 32Gi}}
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
  name: train
  labels: {kueue.x-k8s.io/queue-name: main}
spec:
  parallelism: 4
  completions: 4
  template:
    metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: example.com/rack}}
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 1
      containers: [{name: main, image: busybox, resources: {requests: {cpu: "1"}}}]
