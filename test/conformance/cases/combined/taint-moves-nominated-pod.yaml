# A preemptor waits for its victim on a node that is then tainted. It gives up that node and preempts on the other.
apiVersion: kubecast/v1
kind: Scenario
metadata:
  name: taint-moves-nominated-pod
  annotations: {conformance/checkpoints: 5s 13s}
spec:
  timeline:
    - {at: 7s, kubectl: "taint node a repair:NoSchedule"}
---
apiVersion: v1
kind: Node
metadata: {name: a}
status: {allocatable: {cpu: "2", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: b}
status: {allocatable: {cpu: "2", memory: 32Gi}}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: low}
value: 1
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: middle}
value: 5
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: high}
value: 100
---
apiVersion: v1
kind: Pod
metadata: {name: low}
spec:
  terminationGracePeriodSeconds: 9
  nodeSelector: {kubernetes.io/hostname: a}
  priorityClassName: low
  containers: [{name: main, image: app, resources: {requests: {cpu: "2"}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: middle}
spec:
  terminationGracePeriodSeconds: 1
  nodeSelector: {kubernetes.io/hostname: b}
  priorityClassName: middle
  containers: [{name: main, image: app, resources: {requests: {cpu: "2"}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: urgent, annotations: {kubecast/at: 2s}}
spec:
  terminationGracePeriodSeconds: 1
  priorityClassName: high
  containers: [{name: main, image: app, resources: {requests: {cpu: "2"}}}]
