# A drain evicts a StatefulSet's pods one at a time: each replacement must be gone, made again and ready before the
# budget allows the next, at kubectl's next retry.
apiVersion: kubecast/v1
kind: Scenario
metadata:
  name: budget-on-a-statefulset-drain
  annotations: {conformance/checkpoints: 12s 27s 40s}
spec:
  timeline:
    - {at: 7s, kubectl: "drain old"}
---
apiVersion: v1
kind: Node
metadata: {name: old}
status: {allocatable: {cpu: "8", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: new}
status: {allocatable: {cpu: "8", memory: 32Gi}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: db}
spec: {maxUnavailable: 1, selector: {matchLabels: {app: db}}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  replicas: 2
  selector: {matchLabels: {app: db}}
  serviceName: db
  podManagementPolicy: Parallel
  template:
    metadata: {labels: {app: db}, annotations: {kubecast/startup: 4s}}
    spec:
      terminationGracePeriodSeconds: 8
      affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, preference: {matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [old]}]}}]}}
      containers: [{name: main, image: app, resources: {requests: {cpu: "1"}}}]
