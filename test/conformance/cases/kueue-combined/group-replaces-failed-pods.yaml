# A group keeps its quota for a failed pod, and a replacement runs at once, while one pod too many is deleted. A group
# that may not be retried is finished when its last pod ends. A deleted member stays until it is replaced.
apiVersion: kubecast/v1
kind: Scenario
metadata:
  name: group-replaces-failed-pods
  annotations: {conformance/checkpoints: 10s 18s 28s}
spec:
  timeline:
    - at: 21s
      kubectl: delete pod a-0 --wait=false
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
      flavors: [{name: default, resources: [{name: cpu, nominalQuota: 4}]}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: main}
spec: {clusterQueue: main}
---
apiVersion: v1
kind: Pod
metadata:
  name: a-0
  labels: {kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/pod-group-name: a}
  annotations: {kueue.x-k8s.io/pod-group-total-count: "2"}
spec:
  restartPolicy: Never
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: busybox, resources: {requests: {cpu: "1"}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: a-1
  labels: {kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/pod-group-name: a}
  annotations: {kueue.x-k8s.io/pod-group-total-count: "2", kubecast/duration: 4s, kubecast/exit-code: "1"}
spec:
  restartPolicy: Never
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: busybox, resources: {requests: {cpu: "1"}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: b-0
  labels: {kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/pod-group-name: b}
  annotations: {kueue.x-k8s.io/pod-group-total-count: "2", kubecast/duration: 3s, kubecast/exit-code: "1", kueue.x-k8s.io/retriable-in-group: "false"}
spec:
  restartPolicy: Never
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: busybox, resources: {requests: {cpu: "1"}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: b-1
  labels: {kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/pod-group-name: b}
  annotations: {kueue.x-k8s.io/pod-group-total-count: "2", kubecast/duration: 13s}
spec:
  restartPolicy: Never
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: busybox, resources: {requests: {cpu: "1"}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: a-2
  labels: {kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/pod-group-name: a}
  annotations: {kubecast/at: 12s, kueue.x-k8s.io/pod-group-total-count: "2"}
spec:
  restartPolicy: Never
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: busybox, resources: {requests: {cpu: "1"}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: a-3
  labels: {kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/pod-group-name: a}
  annotations: {kubecast/at: 14s, kueue.x-k8s.io/pod-group-total-count: "2"}
spec:
  restartPolicy: Never
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: busybox, resources: {requests: {cpu: "1"}}}]
