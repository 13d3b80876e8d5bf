# A slow start-up makes a budget hold the drain. It times out with one pod left, and the node stays cordoned.
apiVersion: kubecast/v1
kind: Scenario
metadata:
  name: drain-times-out
  annotations: {conformance/checkpoints: 13s 34s}
spec:
  timeline:
    - {at: 10s, kubectl: "drain old --timeout=13s"}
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
metadata: {name: web}
spec: {maxUnavailable: 1, selector: {matchLabels: {app: web}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 3
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}, annotations: {kubecast/startup: 7s}}
    spec:
      terminationGracePeriodSeconds: 1
      affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, preference: {matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [old]}]}}]}}
      containers: [{name: main, image: app}]
