# A NoExecute taint deletes finished pods too, and so frees a quota on count/pods. A pod that names a node that does
# not exist is collected, and holds quota until then.
apiVersion: kubecast/v1
kind: Scenario
metadata:
  name: finished-pods-go-with-their-node
  annotations: {conformance/checkpoints: 4s 10s 95s}
spec:
  timeline:
    - {at: 6s, kubectl: "taint node a fault:NoExecute"}
---
apiVersion: v1
kind: Node
metadata: {name: a}
status: {allocatable: {cpu: "4", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: b}
status: {allocatable: {cpu: "4", memory: 32Gi}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: objects}
spec:
  hard: {count/pods: "4", pods: "4"}
---
apiVersion: v1
kind: Pod
metadata: {name: done, annotations: {kubecast/duration: 1s}}
spec:
  terminationGracePeriodSeconds: 1
  nodeSelector: {kubernetes.io/hostname: a}
  restartPolicy: Never
  containers: [{name: main, image: app}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: batch}
spec:
  parallelism: 1
  completions: 1
  template:
    metadata: {labels: {app: batch}, annotations: {kubecast/duration: 1s}}
    spec:
      terminationGracePeriodSeconds: 1
      restartPolicy: Never
      nodeSelector: {kubernetes.io/hostname: a}
      containers: [{name: main, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: done-elsewhere, annotations: {kubecast/duration: 1s}}
spec:
  terminationGracePeriodSeconds: 1
  nodeSelector: {kubernetes.io/hostname: b}
  restartPolicy: Never
  containers: [{name: main, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: nowhere}
spec:
  terminationGracePeriodSeconds: 1
  nodeName: missing
  containers: [{name: main, image: app}]
