# A preemptor is admitted before it preempts, and its victim holds quota until it is gone. The victim's Deployment is
# refused meanwhile, and its replacement waits for room afterwards.
apiVersion: kubecast/v1
kind: Scenario
metadata:
  name: preempted-pod-holds-quota
  annotations: {conformance/checkpoints: 7s 17s}
---
apiVersion: v1
kind: Node
metadata: {name: worker}
status: {allocatable: {cpu: "2", memory: 32Gi}}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: high}
value: 1000
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: compute}
spec:
  hard: {requests.cpu: "3"}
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
      terminationGracePeriodSeconds: 7
      containers: [{name: main, image: app, resources: {requests: {cpu: "1"}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: urgent, annotations: {kubecast/at: 3s}}
spec:
  terminationGracePeriodSeconds: 1
  priorityClassName: high
  containers: [{name: main, image: app, resources: {requests: {cpu: "1"}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: also-urgent, annotations: {kubecast/at: 4s}}
spec:
  terminationGracePeriodSeconds: 1
  priorityClassName: high
  containers: [{name: main, image: app, resources: {requests: {cpu: "1"}}}]
