# An out-of-service taint on a dead node evicts its pods, and the pod garbage collector removes them without the
# kubelet, so that the StatefulSet replaces its pod.
apiVersion: kubecast/v1
kind: Scenario
metadata:
  name: out-of-service-node
  annotations: {conformance/checkpoints: 66s 100s}
spec:
  timeline:
    - {at: 2s, fail: dead}
    - {at: 70s, kubectl: "taint node dead node.kubernetes.io/out-of-service=nodeshutdown:NoExecute"}
---
apiVersion: v1
kind: Node
metadata: {name: dead}
status: {allocatable: {cpu: "4", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: alive}
status: {allocatable: {cpu: "4", memory: 32Gi}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  replicas: 1
  selector: {matchLabels: {app: db}}
  serviceName: db
  template:
    metadata: {labels: {app: db}}
    spec:
      terminationGracePeriodSeconds: 1
      affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, preference: {matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [dead]}]}}]}}
      containers: [{name: main, image: app, resources: {requests: {cpu: "1"}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: bare}
spec:
  terminationGracePeriodSeconds: 1
  nodeSelector: {kubernetes.io/hostname: dead}
  containers: [{name: main, image: app, resources: {requests: {cpu: "1"}}}]
