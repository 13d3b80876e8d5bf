# Generated: Jobs with every form of topology request, slices among them, on uneven blocks and racks.
apiVersion: kubecast/v1
kind: Scenario
metadata:
  name: random-slices-1
  annotations: {conformance/checkpoints: 28s}
---
apiVersion: v1
kind: Node
metadata: {name: b1-r1-n1, labels: {pool: main, example.com/block: b1, example.com/rack: b1-r1}}
status: {allocatable: {cpu: "6", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: b1-r1-n2, labels: {pool: main, example.com/block: b1, example.com/rack: b1-r1}}
status: {allocatable: {cpu: "2", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: b1-r1-n3, labels: {pool: main, example.com/block: b1, example.com/rack: b1-r1}}
status: {allocatable: {cpu: "7", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: b1-r2-n1, labels: {pool: main, example.com/block: b1, example.com/rack: b1-r2}}
status: {allocatable: {cpu: "4", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: b1-r2-n2, labels: {pool: main, example.com/block: b1, example.com/rack: b1-r2}}
status: {allocatable: {cpu: "9", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: b1-r2-n3, labels: {pool: main, example.com/block: b1, example.com/rack: b1-r2}}
status: {allocatable: {cpu: "8", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: b1-r3-n1, labels: {pool: main, example.com/block: b1, example.com/rack: b1-r3}}
status: {allocatable: {cpu: "9", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: b1-r3-n2, labels: {pool: main, example.com/block: b1, example.com/rack: b1-r3}}
status: {allocatable: {cpu: "6", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: b2-r1-n1, labels: {pool: main, example.com/block: b2, example.com/rack: b2-r1}}
status: {allocatable: {cpu: "4", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: b2-r1-n2, labels: {pool: main, example.com/block: b2, example.com/rack: b2-r1}}
status: {allocatable: {cpu: "8", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: b2-r2-n1, labels: {pool: main, example.com/block: b2, example.com/rack: b2-r2}}
status: {allocatable: {cpu: "9", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: b2-r2-n2, labels: {pool: main, example.com/block: b2, example.com/rack: b2-r2}}
status: {allocatable: {cpu: "9", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: b2-r2-n3, labels: {pool: main, example.com/block: b2, example.com/rack: b2-r2}}
status: {allocatable: {cpu: "9", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: b2-r3-n1, labels: {pool: main, example.com/block: b2, example.com/rack: b2-r3}}
status: {allocatable: {cpu: "6", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: b2-r3-n2, labels: {pool: main, example.com/block: b2, example.com/rack: b2-r3}}
status: {allocatable: {cpu: "3", memory: 32Gi}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: WorkloadPriorityClass
metadata: {name: high}
value: 100
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Topology
metadata: {name: racks}
spec: {levels: [{nodeLabel: example.com/block}, {nodeLabel: example.com/rack}, {nodeLabel: kubernetes.io/hostname}]}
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
      flavors: [{name: default, resources: [{name: cpu, nominalQuota: 1000}]}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: main}
spec: {clusterQueue: main}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: job-0
  labels: {kueue.x-k8s.io/queue-name: main}
spec:
  parallelism: 6
  completions: 6
  template:
    metadata: {annotations: {kueue.x-k8s.io/podset-slice-required-topology: example.com/rack, kueue.x-k8s.io/podset-slice-size: "3"}}
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 1
      containers: [{name: main, image: busybox, resources: {requests: {cpu: "2"}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: job-1
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {kubecast/at: 2s}
spec:
  parallelism: 3
  completions: 3
  template:
    metadata: {annotations: {kueue.x-k8s.io/podset-preferred-topology: example.com/rack}}
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 1
      containers: [{name: main, image: busybox, resources: {requests: {cpu: "1"}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: job-2
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {kubecast/at: 4s}
spec:
  parallelism: 6
  completions: 6
  template:
    metadata: {annotations: {kueue.x-k8s.io/podset-preferred-topology: kubernetes.io/hostname}}
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 1
      containers: [{name: main, image: busybox, resources: {requests: {cpu: "1"}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: job-3
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {kubecast/at: 6s}
spec:
  parallelism: 9
  completions: 9
  template:
    metadata: {annotations: {kueue.x-k8s.io/podset-slice-required-topology: kubernetes.io/hostname, kueue.x-k8s.io/podset-slice-size: "3"}}
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 1
      containers: [{name: main, image: busybox, resources: {requests: {cpu: "1"}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: job-4
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {kubecast/at: 8s}
spec:
  parallelism: 6
  completions: 6
  template:
    metadata: {annotations: {kueue.x-k8s.io/podset-preferred-topology: example.com/rack, kueue.x-k8s.io/podset-slice-required-topology: kubernetes.io/hostname, kueue.x-k8s.io/podset-slice-size: "3"}}
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 1
      containers: [{name: main, image: busybox, resources: {requests: {cpu: "1"}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: job-5
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {kubecast/at: 10s}
spec:
  parallelism: 6
  completions: 6
  template:
    metadata: {annotations: {kueue.x-k8s.io/podset-slice-required-topology: example.com/rack, kueue.x-k8s.io/podset-slice-size: "3"}}
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 1
      containers: [{name: main, image: busybox, resources: {requests: {cpu: "1"}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: job-6
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {kubecast/at: 12s}
spec:
  parallelism: 7
  completions: 7
  template:
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 1
      containers: [{name: main, image: busybox, resources: {requests: {cpu: "2"}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: job-7
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {kubecast/at: 14s}
spec:
  parallelism: 7
  completions: 7
  template:
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 1
      containers: [{name: main, image: busybox, resources: {requests: {cpu: "2"}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: job-8
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {kubecast/at: 16s}
spec:
  parallelism: 9
  completions: 9
  template:
    metadata: {annotations: {kueue.x-k8s.io/podset-preferred-topology: example.com/rack, kueue.x-k8s.io/podset-slice-required-topology: kubernetes.io/hostname, kueue.x-k8s.io/podset-slice-size: "3"}}
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 1
      containers: [{name: main, image: busybox, resources: {requests: {cpu: "1"}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: job-9
  labels: {kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/priority-class: high}
  annotations: {kubecast/at: 18s}
spec:
  parallelism: 6
  completions: 6
  template:
    metadata: {annotations: {kueue.x-k8s.io/podset-required-topology: example.com/rack, kueue.x-k8s.io/podset-slice-required-topology: kubernetes.io/hostname, kueue.x-k8s.io/podset-slice-size: "3"}}
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 1
      containers: [{name: main, image: busybox, resources: {requests: {cpu: "2"}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: job-10
  labels: {kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/priority-class: high}
  annotations: {kubecast/at: 20s}
spec:
  parallelism: 3
  completions: 3
  template:
    metadata: {annotations: {kueue.x-k8s.io/podset-preferred-topology: example.com/rack}}
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 1
      containers: [{name: main, image: busybox, resources: {requests: {cpu: "1"}}}]
