# Deleting a PriorityClass leaves its pods their priority but refuses their replacements. Deleting a LimitRange and a
# quota lifts them.
apiVersion: kubecast/v1
kind: Scenario
metadata:
  name: deleting-a-namespace-member
  annotations: {conformance/checkpoints: 9s}
spec:
  timeline:
    - {at: 2s, kubectl: "delete priorityclass high"}
    - {at: 2s, kubectl: "delete limits,quota --all"}
    - {at: 5s, kubectl: "scale deployment web --replicas=3"}
---
apiVersion: v1
kind: Node
metadata: {name: worker}
status: {allocatable: {cpu: "8", memory: 32Gi}}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: high}
value: 100
---
apiVersion: v1
kind: LimitRange
metadata: {name: bounds}
spec:
  limits:
    - {type: Container, max: {cpu: "1"}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: compute}
spec:
  hard: {pods: "2"}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      terminationGracePeriodSeconds: 1
      priorityClassName: high
      containers: [{name: main, image: app, resources: {requests: {cpu: "1"}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: keeps-priority}
spec:
  terminationGracePeriodSeconds: 1
  priorityClassName: high
  containers: [{name: main, image: app, resources: {requests: {cpu: "1"}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: large, annotations: {kubecast/at: 6s}}
spec:
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: app, resources: {requests: {cpu: "3"}}}]
