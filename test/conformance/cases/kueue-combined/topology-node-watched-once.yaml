# A node of the rack r1 fails. The job whose pod goes first gets a replacement in r10, whose name starts the same.
# Kueue then stops watching the node, so the job that tolerates the failure for longer gets none.
apiVersion: kubecast/v1
kind: Scenario
metadata: {name: topology-node-watched-once, annotations: {conformance/checkpoints: 11s 100s}}
spec: {timeline: [{at: 14s, fail: p-r1-a}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Topology
metadata: {name: racks}
spec: {levels: [{nodeLabel: example.com/rack}, {nodeLabel: kubernetes.io/hostname}]}
---
apiVersion: v1
kind: Node
metadata: {name: p-r1-a, labels: {pool: p, example.com/rack: r1}}
status: {allocatable: {cpu: "3", memory: 640Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: p-r1-b, labels: {pool: p, example.com/rack: r1}}
status: {allocatable: {cpu: "5", memory: 640Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: p-r10-a, labels: {pool: p, example.com/rack: r10}}
status: {allocatable: {cpu: "2", memory: 640Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: p-r10-b, labels: {pool: p, example.com/rack: r10}}
status: {allocatable: {cpu: "9", memory: 640Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: p-r2-a, labels: {pool: p, example.com/rack: r2}}
status: {allocatable: {cpu: "20", memory: 640Gi}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: p}
spec: {nodeLabels: {pool: p}, topologyName: racks}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: p}
spec:
  namespaceSelector: {}
  resourceGroups: [{coveredResources: [cpu], flavors: [{name: p, resources: [{name: cpu, nominalQuota: 100}]}]}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: p}
spec: {clusterQueue: p}
---
apiVersion: batch/v1
kind: Job
metadata: {name: first, labels: {kueue.x-k8s.io/queue-name: p}, annotations: {kubecast/at: 1s}}
spec:
  parallelism: 3
  completions: 3
  template:
    metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: example.com/rack}}
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 1
      containers: [{name: main, image: busybox, resources: {requests: {cpu: "2"}}}]
      tolerations:
        - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 0}
        - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 0}
---
apiVersion: batch/v1
kind: Job
metadata: {name: second, labels: {kueue.x-k8s.io/queue-name: p}, annotations: {kubecast/at: 5s}}
spec:
  parallelism: 1
  completions: 1
  template:
    metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: kubernetes.io/hostname}}
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 1
      containers: [{name: main, image: busybox, resources: {requests: {cpu: "1"}}}]
      tolerations:
        - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 6}
        - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 6}
