# A Job that needs fewer pods gives back quota, but all of its nodes stay assigned to it. An Indexed Job places its pods
# in order of rank.
apiVersion: kubecast/v1
kind: Scenario
metadata:
  name: topology-held-until-job-ends
  annotations: {conformance/checkpoints: 6s 16s 28s}
---
apiVersion: v1
kind: Node
metadata: {name: r1-a, labels: {pool: main, example.com/rack: r1}}
status: {allocatable: {cpu: "2", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: r1-b, labels: {pool: main, example.com/rack: r1}}
status: {allocatable: {cpu: "1", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: r2-a, labels: {pool: main, example.com/rack: r2}}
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
  name: long
  labels: {kueue.x-k8s.io/queue-name: main}
spec:
  parallelism: 3
  completions: 4
  completionMode: Indexed
  template:
    metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: example.com/rack, kubecast/duration: 10s}}
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 1
      containers: [{name: main, image: busybox, resources: {requests: {cpu: "1"}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: next
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {kubecast/at: 2s}
spec:
  parallelism: 2
  completions: 2
  template:
    metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: example.com/rack}}
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 1
      containers: [{name: main, image: busybox, resources: {requests: {cpu: "1"}}}]
