# A pod's resources and node selector and a Job's template cannot be patched, and tolerations can only be added to. A
# gated pod may gain a node selector. A label or taint needs --overwrite to change.
apiVersion: kubecast/v1
kind: Scenario
metadata:
  name: updates-that-are-refused
  annotations: {conformance/checkpoints: 10s 17s}
spec:
  timeline:
    - at: 2s
      kubectl: >-
        patch pod fixed -p '{"spec":{"nodeSelector":{"disk":"hdd"}}}'
    - {at: 2s, kubectl: "set resources pod fixed --requests=cpu=2"}
    - {at: 3s, kubectl: "set resources job batch --requests=cpu=2"}
    - at: 3s
      kubectl: >-
        patch pod gated --type=merge -p '{"spec":{"nodeSelector":{"disk":"hdd"},"schedulingGates":null}}'
    - at: 4s
      kubectl: >-
        patch pod adds --type=json -p '[{"op":"add","path":"/spec/tolerations/-","value":{"key":"fault","operator":"Exists"}}]'
    - at: 4s
      kubectl: >-
        patch pod replaces -p '{"spec":{"tolerations":[{"key":"fault","operator":"Exists"}]}}'
    - {at: 5s, kubectl: "label node a disk=hdd"}
    - {at: 5s, kubectl: "taint node b slow=very:PreferNoSchedule other:NoSchedule"}
    - {at: 12s, kubectl: "taint node a fault:NoExecute"}
---
apiVersion: v1
kind: Node
metadata: {name: a, labels: {disk: ssd}}
status: {allocatable: {cpu: "8", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: b, labels: {disk: hdd}}
spec: {taints: [{key: slow, value: "yes", effect: PreferNoSchedule}]}
status: {allocatable: {cpu: "2", memory: 32Gi}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: compute}
spec:
  hard: {requests.cpu: "10"}
---
apiVersion: v1
kind: Pod
metadata: {name: fixed}
spec:
  terminationGracePeriodSeconds: 1
  nodeSelector: {disk: ssd}
  containers: [{name: main, image: app, resources: {requests: {cpu: "1"}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: gated}
spec:
  terminationGracePeriodSeconds: 1
  schedulingGates: [{name: hold}]
  containers: [{name: main, image: app, resources: {requests: {cpu: "1"}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: adds}
spec:
  terminationGracePeriodSeconds: 1
  nodeSelector: {kubernetes.io/hostname: a}
  containers: [{name: main, image: app, resources: {requests: {cpu: "1"}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: replaces}
spec:
  terminationGracePeriodSeconds: 1
  nodeSelector: {kubernetes.io/hostname: a}
  containers: [{name: main, image: app, resources: {requests: {cpu: "1"}}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: batch}
spec:
  parallelism: 1
  completions: 1
  template:
    metadata: {labels: {app: batch}, annotations: {kubecast/duration: 10m}}
    spec:
      terminationGracePeriodSeconds: 1
      restartPolicy: Never
      nodeSelector: {kubernetes.io/hostname: b}
      containers: [{name: main, image: app, resources: {requests: {cpu: "1"}}}]
