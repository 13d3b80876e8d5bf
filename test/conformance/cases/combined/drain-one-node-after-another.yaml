# A drain of several nodes cordons them all, then empties them in turn. A node that it refuses is skipped, and the
# next is still drained.
apiVersion: kubecast/v1
kind: Scenario
metadata:
  name: drain-one-node-after-another
  annotations: {conformance/checkpoints: 7s 17s}
spec:
  timeline:
    - {at: 3s, kubectl: "drain -l rack=r1 --grace-period=8"}
---
apiVersion: v1
kind: Node
metadata: {name: a, labels: {rack: r1}}
status: {allocatable: {cpu: "4", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: b, labels: {rack: r1}}
status: {allocatable: {cpu: "4", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: c, labels: {rack: r1}}
status: {allocatable: {cpu: "4", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: spare}
status: {allocatable: {cpu: "8", memory: 32Gi}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: first}
spec:
  replicas: 1
  selector: {matchLabels: {app: first}}
  template:
    metadata: {labels: {app: first}}
    spec:
      terminationGracePeriodSeconds: 60
      affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, preference: {matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [a]}]}}]}}
      containers: [{name: main, image: app, resources: {requests: {cpu: "1"}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: bare}
spec:
  terminationGracePeriodSeconds: 1
  nodeSelector: {kubernetes.io/hostname: b}
  containers: [{name: main, image: app, resources: {requests: {cpu: "1"}}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: second}
spec:
  replicas: 1
  selector: {matchLabels: {app: second}}
  template:
    metadata: {labels: {app: second}}
    spec:
      terminationGracePeriodSeconds: 1
      affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, preference: {matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [b]}]}}]}}
      containers: [{name: main, image: app, resources: {requests: {cpu: "1"}}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: third}
spec:
  replicas: 1
  selector: {matchLabels: {app: third}}
  template:
    metadata: {labels: {app: third}}
    spec:
      terminationGracePeriodSeconds: 60
      affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, preference: {matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [c]}]}}]}}
      containers: [{name: main, image: app, resources: {requests: {cpu: "1"}}}]
