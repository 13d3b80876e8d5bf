# Deleting a running Pod frees its quota only once it is gone, and deleting a gated one removes its Workload. Deleting
# the Workload of a group deletes its pods.
apiVersion: kubecast/v1
kind: Scenario
metadata:
  name: pods-deleted-under-kueue
  annotations: {conformance/checkpoints: 9s 15s 26s}
spec:
  timeline:
    - at: 6s
      kubectl: delete pod running --wait=false
    - at: 6s
      kubectl: delete pod gated --wait=false
    - at: 19s
      kubectl: delete workload group --wait=false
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
  name: running
  labels: {kueue.x-k8s.io/queue-name: main}
spec:
  restartPolicy: Never
  terminationGracePeriodSeconds: 6
  containers: [{name: main, image: busybox, resources: {requests: {cpu: "2"}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: gated
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {kubecast/at: 2s}
spec:
  restartPolicy: Never
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: busybox, resources: {requests: {cpu: "2"}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: group-0
  labels: {kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/pod-group-name: group}
  annotations: {kubecast/at: 4s, kueue.x-k8s.io/pod-group-total-count: "2"}
spec:
  restartPolicy: Never
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: busybox, resources: {requests: {cpu: "1"}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: group-1
  labels: {kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/pod-group-name: group}
  annotations: {kubecast/at: 4s, kueue.x-k8s.io/pod-group-total-count: "2"}
spec:
  restartPolicy: Never
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: busybox, resources: {requests: {cpu: "1"}}}]
