# A StatefulSet that is short of available pods looks again every minReadySeconds, counted from its first look.
# Its first pod is available at 13 s, but the second comes only at 20 s.
apiVersion: kubecast/v1
kind: Scenario
metadata:
  name: statefulset-polls-for-min-ready
  annotations: {conformance/checkpoints: 7s 17s 26s 37s 46s}
---
apiVersion: v1
kind: Node
metadata: {name: worker}
status: {allocatable: {cpu: "8", memory: 32Gi}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  replicas: 3
  minReadySeconds: 10
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}, annotations: {kubecast/startup: 3s}}
    spec:
      containers: [{name: main, image: app}]
