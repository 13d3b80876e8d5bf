# Giving a pod activeDeadlineSeconds moves it from the NotTerminating quota to the Terminating one, which may refuse
# the change. A PriorityClass's value and a Deployment's selector cannot be changed.
apiVersion: kubecast/v1
kind: Scenario
metadata:
  name: deadline-moves-pod-between-quotas
  annotations: {conformance/checkpoints: 9s}
spec:
  timeline:
    - at: 2s
      kubectl: >-
        patch pod first -p '{"spec":{"activeDeadlineSeconds":600}}'
    - at: 4s
      kubectl: >-
        patch pod second -p '{"spec":{"activeDeadlineSeconds":600}}'
    - at: 2s
      kubectl: >-
        patch priorityclass high -p '{"value":500}'
    - at: 3s
      kubectl: >-
        patch deployment web -p '{"spec":{"replicas":3,"selector":{"matchLabels":{"tier":"a"}},"template":{"metadata":{"labels":{"tier":"a"}}}}}'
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
kind: ResourceQuota
metadata: {name: bounded}
spec:
  hard: {pods: "1"}
  scopes: [Terminating]
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: unbounded}
spec:
  hard: {pods: "9"}
  scopes: [NotTerminating]
---
apiVersion: v1
kind: Pod
metadata: {name: first}
spec:
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: second}
spec:
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: app}]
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
      containers: [{name: main, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: late, annotations: {kubecast/at: 6s}}
spec:
  terminationGracePeriodSeconds: 1
  priorityClassName: high
  containers: [{name: main, image: app}]
