# A DaemonSet tolerates a cordon, and its critical pod preempts a Deployment's pod, which cannot return to the
# cordoned node. A NoExecute taint then evicts the daemon, which is not replaced.
apiVersion: kubecast/v1
kind: Scenario
metadata:
  name: daemon-preempts-on-new-node
  annotations: {conformance/checkpoints: 11s 19s}
spec:
  timeline:
    - {at: 3s, kubectl: "cordon a"}
    - {at: 14s, kubectl: "taint node a fault:NoExecute"}
---
apiVersion: v1
kind: Node
metadata: {name: a}
status: {allocatable: {cpu: "2", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: b}
status: {allocatable: {cpu: "1", memory: 32Gi}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      terminationGracePeriodSeconds: 1
      affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, preference: {matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [a]}]}}]}}
      containers: [{name: main, image: app, resources: {requests: {cpu: "1"}}}]
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent, annotations: {kubecast/at: 6s}}
spec:
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec:
      terminationGracePeriodSeconds: 1
      priorityClassName: system-node-critical
      nodeSelector: {kubernetes.io/hostname: a}
      containers: [{name: main, image: app, resources: {requests: {cpu: "1"}}}]
