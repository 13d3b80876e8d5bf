# A preempted Pod that is still stopping is admitted again when quota is free, and holds it until it is gone. A gated
# pod of a group that is deleted leaves its Workload in line.
apiVersion: kubecast/v1
kind: Scenario
metadata:
  name: preempted-pod-admitted-while-stopping
  annotations: {conformance/checkpoints: 8s 18s 44s}
spec:
  timeline:
    - at: 21s
      kubectl: delete pod g-1 --wait=false
---
apiVersion: config.kueue.x-k8s.io/v1beta2
kind: Configuration
integrations:
  frameworks: [batch/job, pod]
---
apiVersion: v1
kind: Node
metadata: {name: worker}
status: {allocatable: {cpu: "16", memory: 32Gi}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: WorkloadPriorityClass
metadata: {name: high}
value: 100
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: default}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: main}
spec:
  namespaceSelector: {}
  preemption: {withinClusterQueue: LowerPriority}
  resourceGroups:
    - coveredResources: [cpu]
      flavors: [{name: default, resources: [{name: cpu, nominalQuota: 2}]}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: main}
spec: {clusterQueue: main}
---
apiVersion: v1
kind: Pod
metadata:
  name: victim
  labels: {kueue.x-k8s.io/queue-name: main}
spec:
  restartPolicy: Never
  terminationGracePeriodSeconds: 20
  containers: [{name: main, image: busybox, resources: {requests: {cpu: "2"}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: urgent
  labels: {kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/priority-class: high}
  annotations: {kubecast/at: 4s, kubecast/duration: 8s}
spec:
  restartPolicy: Never
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: busybox, resources: {requests: {cpu: "2"}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: g-0
  labels: {kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/pod-group-name: g}
  annotations: {kubecast/at: 6s, kueue.x-k8s.io/pod-group-total-count: "2"}
spec:
  restartPolicy: Never
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: busybox, resources: {requests: {cpu: "1"}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: g-1
  labels: {kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/pod-group-name: g}
  annotations: {kubecast/at: 6s, kueue.x-k8s.io/pod-group-total-count: "2"}
spec:
  restartPolicy: Never
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: busybox, resources: {requests: {cpu: "1"}}}]
