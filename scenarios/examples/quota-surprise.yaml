# Why is a pod with a limit of 2 cpu refused, when the default request of 1 cpu fits the quota?
#
# A limit becomes the missing request before the LimitRange's default is looked at, so the pod requests 2.
#   kubecast run quota-surprise.yaml
#   kubecast describe pod no-resources -f quota-surprise.yaml
apiVersion: v1
kind: Node
metadata: {name: worker}
status: {allocatable: {cpu: 8, memory: 32Gi}}
---
apiVersion: v1
kind: LimitRange
metadata: {name: defaults}
spec:
  limits:
    - {type: Container, defaultRequest: {cpu: 1}, default: {cpu: 1}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: compute}
spec:
  hard: {requests.cpu: 1}
---
apiVersion: v1
kind: Pod
metadata: {name: only-a-limit}
spec:
  restartPolicy: Never
  containers:
    - {name: main, image: busybox, command: [sleep, "60"], resources: {limits: {cpu: 2}}}
---
apiVersion: v1
kind: Pod
metadata: {name: no-resources}
spec:
  restartPolicy: Never
  containers:
    - {name: main, image: busybox, command: [sleep, "60"]}
