# A job takes the most pods that it can get, preempting for them rather than shrinking further. Execution time adds up
# across a preemption.
apiVersion: kubecast/v1
kind: Scenario
metadata: {name: partial-admission-preempts, annotations: {conformance/checkpoints: 11s 20s 31s}}
spec:
  timeline:
    - at: 15s
      kubectl: delete job interrupts
---
apiVersion: v1
kind: Node
metadata: {name: worker}
status: {allocatable: {cpu: 256, memory: 1Ti}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: default}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: mixed}
spec:
  namespaceSelector: {}
  preemption: {withinClusterQueue: LowerPriority}
  resourceGroups:
    - {coveredResources: [cpu], flavors: [{name: default, resources: [{name: cpu, nominalQuota: 6}]}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: mixed}
spec: {clusterQueue: mixed}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: timed}
spec:
  namespaceSelector: {}
  preemption: {withinClusterQueue: LowerPriority}
  resourceGroups:
    - {coveredResources: [cpu], flavors: [{name: default, resources: [{name: cpu, nominalQuota: 2}]}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: timed}
spec: {clusterQueue: timed}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: WorkloadPriorityClass
metadata: {name: p10}
value: 10
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: WorkloadPriorityClass
metadata: {name: p20}
value: 20
---
apiVersion: batch/v1
kind: Job
metadata: {name: low, labels: {kueue.x-k8s.io/queue-name: mixed}}
spec:
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 2}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: high, labels: {kueue.x-k8s.io/queue-name: mixed, kueue.x-k8s.io/priority-class: p20}, annotations: {kubecast/at: 2s}}
spec:
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 2}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: elastic, labels: {kueue.x-k8s.io/queue-name: mixed, kueue.x-k8s.io/priority-class: p10}, annotations: {kueue.x-k8s.io/job-min-parallelism: "2", kubecast/at: 5s}}
spec:
  parallelism: 6
  completions: 6
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 1}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: limited, labels: {kueue.x-k8s.io/queue-name: timed, kueue.x-k8s.io/max-exec-time-seconds: "16"}}
spec:
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 2}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: interrupts, labels: {kueue.x-k8s.io/queue-name: timed, kueue.x-k8s.io/priority-class: p10}, annotations: {kubecast/at: 7s}}
spec:
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 2}}}]}}
