# A small zone with most of its nodes down is left alone, while one that is wholly down is evicted, a node every 10 s.
apiVersion: kubecast/v1
kind: Scenario
metadata:
  name: zones-are-disrupted
  annotations: {conformance/checkpoints: 100s}
spec:
  timeline:
    - {at: 2s, fail: a1}
    - {at: 2s, fail: a2}
    - {at: 2s, fail: a3}
    - {at: 2s, fail: b1}
    - {at: 2s, fail: b2}
---
apiVersion: v1
kind: Node
metadata: {name: a1, labels: {topology.kubernetes.io/zone: a}}
status: {allocatable: {cpu: "4", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: a2, labels: {topology.kubernetes.io/zone: a}}
status: {allocatable: {cpu: "4", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: a3, labels: {topology.kubernetes.io/zone: a}}
status: {allocatable: {cpu: "4", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: a4, labels: {topology.kubernetes.io/zone: a}}
status: {allocatable: {cpu: "4", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: b1, labels: {topology.kubernetes.io/zone: b}}
status: {allocatable: {cpu: "4", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: b2, labels: {topology.kubernetes.io/zone: b}}
status: {allocatable: {cpu: "4", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: c1, labels: {topology.kubernetes.io/zone: c}}
status: {allocatable: {cpu: "4", memory: 32Gi}}
---
apiVersion: v1
kind: Pod
metadata: {name: on-a1}
spec:
  terminationGracePeriodSeconds: 1
  nodeSelector: {kubernetes.io/hostname: a1}
  tolerations: [{key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 1}]
  containers: [{name: main, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: on-a2}
spec:
  terminationGracePeriodSeconds: 1
  nodeSelector: {kubernetes.io/hostname: a2}
  tolerations: [{key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 1}]
  containers: [{name: main, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: on-a3}
spec:
  terminationGracePeriodSeconds: 1
  nodeSelector: {kubernetes.io/hostname: a3}
  tolerations: [{key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 1}]
  containers: [{name: main, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: on-b1}
spec:
  terminationGracePeriodSeconds: 1
  nodeSelector: {kubernetes.io/hostname: b1}
  tolerations: [{key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 1}]
  containers: [{name: main, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: on-b2}
spec:
  terminationGracePeriodSeconds: 1
  nodeSelector: {kubernetes.io/hostname: b2}
  tolerations: [{key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 1}]
  containers: [{name: main, image: app}]
