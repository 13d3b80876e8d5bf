# The node controller owns the taints of node conditions, and takes them off a healthy node. A node that is cordoned
# by its taint alone is not cordoned.
apiVersion: kubecast/v1
kind: Scenario
metadata:
  name: condition-taints-are-undone
  annotations: {conformance/checkpoints: 14s}
spec:
  timeline:
    - {at: 2s, kubectl: "taint node a node.kubernetes.io/memory-pressure:NoSchedule"}
    - {at: 2s, kubectl: "taint node b node.kubernetes.io/unreachable:NoExecute"}
    - {at: 3s, kubectl: "taint node c node.kubernetes.io/unschedulable:NoSchedule"}
---
apiVersion: v1
kind: Node
metadata: {name: a}
status: {allocatable: {cpu: "4", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: b}
status: {allocatable: {cpu: "4", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: c}
status: {allocatable: {cpu: "4", memory: 32Gi}}
---
apiVersion: v1
kind: Pod
metadata: {name: on-a, annotations: {kubecast/at: 7s}}
spec:
  terminationGracePeriodSeconds: 1
  nodeSelector: {kubernetes.io/hostname: a}
  containers: [{name: main, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: on-b, annotations: {kubecast/at: 7s}}
spec:
  terminationGracePeriodSeconds: 1
  nodeSelector: {kubernetes.io/hostname: b}
  containers: [{name: main, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: on-c, annotations: {kubecast/at: 7s}}
spec:
  terminationGracePeriodSeconds: 1
  nodeSelector: {kubernetes.io/hostname: c}
  containers: [{name: main, image: app}]
