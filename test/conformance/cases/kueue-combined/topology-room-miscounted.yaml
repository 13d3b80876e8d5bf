# The leader seems to cost r1 nothing, as one node there has no room for it, so the group is sent to a rack that is too
# small. The API server refuses the empty assignment until "behind" has taken some of that rack.
# A node with more assigned than it has counts against its rack, so "racked" goes to r2.
apiVersion: kubecast/v1
kind: Scenario
metadata: {name: topology-room-miscounted, annotations: {conformance/checkpoints: 18s}}
---
apiVersion: config.kueue.x-k8s.io/v1beta2
kind: Configuration
integrations: {frameworks: [batch/job, pod]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Topology
metadata: {name: racks}
spec: {levels: [{nodeLabel: example.com/rack}, {nodeLabel: kubernetes.io/hostname}]}
---
apiVersion: v1
kind: Node
metadata: {name: lead-r1-a, labels: {pool: lead, example.com/rack: r1}}
status: {allocatable: {cpu: "1", memory: 640Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: lead-r1-b, labels: {pool: lead, example.com/rack: r1}}
status: {allocatable: {cpu: "5", memory: 640Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: lead-r2-a, labels: {pool: lead, example.com/rack: r2}}
status: {allocatable: {cpu: "16", memory: 640Gi}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: lead}
spec: {nodeLabels: {pool: lead}, topologyName: racks}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: lead}
spec:
  namespaceSelector: {}
  resourceGroups: [{coveredResources: [cpu], flavors: [{name: lead, resources: [{name: cpu, nominalQuota: 100}]}]}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: lead}
spec: {clusterQueue: lead}
---
apiVersion: v1
kind: Pod
metadata:
  name: g-0
  labels: {kueue.x-k8s.io/queue-name: lead, kueue.x-k8s.io/pod-group-name: g}
  annotations:
    kubecast/at: 1s
    kueue.x-k8s.io/pod-group-total-count: "3"
    kueue.x-k8s.io/podset-required-topology: example.com/rack
    kueue.x-k8s.io/podset-group-name: all
spec:
  restartPolicy: Never
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: busybox, resources: {requests: {cpu: "3"}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: g-1
  labels: {kueue.x-k8s.io/queue-name: lead, kueue.x-k8s.io/pod-group-name: g}
  annotations:
    kubecast/at: 3s
    kueue.x-k8s.io/pod-group-total-count: "3"
    kueue.x-k8s.io/podset-required-topology: example.com/rack
    kueue.x-k8s.io/podset-group-name: all
spec:
  restartPolicy: Never
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: busybox, resources: {requests: {cpu: "2"}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: g-2
  labels: {kueue.x-k8s.io/queue-name: lead, kueue.x-k8s.io/pod-group-name: g}
  annotations:
    kubecast/at: 5s
    kueue.x-k8s.io/pod-group-total-count: "3"
    kueue.x-k8s.io/podset-required-topology: example.com/rack
    kueue.x-k8s.io/podset-group-name: all
spec:
  restartPolicy: Never
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: busybox, resources: {requests: {cpu: "2"}}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: behind, labels: {kueue.x-k8s.io/queue-name: lead}, annotations: {kubecast/at: 9s}}
spec:
  parallelism: 1
  completions: 1
  template:
    metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: example.com/rack}}
    spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: "2"}}}]}
---
apiVersion: v1
kind: Node
metadata: {name: over-r1-a, labels: {pool: over, example.com/rack: r1}}
status: {allocatable: {cpu: "2", memory: 640Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: over-r1-b, labels: {pool: over, example.com/rack: r1}}
status: {allocatable: {cpu: "3", memory: 640Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: over-r1-c, labels: {pool: over, example.com/rack: r1}}
status: {allocatable: {cpu: "3", memory: 640Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: over-r2-a, labels: {pool: over, example.com/rack: r2}}
status: {allocatable: {cpu: "4", memory: 640Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: over-r2-b, labels: {pool: over, example.com/rack: r2}}
status: {allocatable: {cpu: "3", memory: 640Gi}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: over}
spec: {nodeLabels: {pool: over}, topologyName: racks}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: over}
spec:
  namespaceSelector: {}
  resourceGroups: [{coveredResources: [cpu], flavors: [{name: over, resources: [{name: cpu, nominalQuota: 100}]}]}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: over}
spec: {clusterQueue: over}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Workload
metadata: {name: idle, annotations: {kubecast/at: 2s}}
spec:
  queueName: over
  podSets:
    - name: main
      count: 1
      template: {spec: {restartPolicy: Never, containers: [{name: main, image: busybox, resources: {requests: {cpu: "2"}}}]}}
---
apiVersion: v1
kind: Pod
metadata: {name: guest, annotations: {kubecast/at: 7s}}
spec:
  restartPolicy: Never
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: busybox, resources: {requests: {cpu: "2"}}}]
  nodeName: over-r1-a
---
apiVersion: batch/v1
kind: Job
metadata: {name: racked, labels: {kueue.x-k8s.io/queue-name: over}, annotations: {kubecast/at: 11s}}
spec:
  parallelism: 5
  completions: 5
  template:
    metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: example.com/rack}}
    spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: "1"}}}]}
