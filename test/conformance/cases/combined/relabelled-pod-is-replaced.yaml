# A pod whose label is changed leaves its ReplicaSet, which makes another. Deleting by field selector and with a grace
# period of one's own.
apiVersion: kubecast/v1
kind: Scenario
metadata:
  name: relabelled-pod-is-replaced
  annotations: {conformance/checkpoints: 8s 15s}
spec:
  timeline:
    - {at: 3s, kubectl: "label pod debugged app=other --overwrite"}
    - {at: 10s, kubectl: "delete pods --field-selector=status.phase=Succeeded"}
    - {at: 10s, kubectl: "delete pod slow --now"}
    - {at: 11s, kubectl: "delete pod slower --grace-period=0 --force"}
---
apiVersion: v1
kind: Node
metadata: {name: worker}
status: {allocatable: {cpu: "8", memory: 32Gi}}
---
apiVersion: v1
kind: Pod
metadata: {name: debugged, labels: {app: web}}
spec:
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: app, resources: {requests: {cpu: "1"}}}]
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: web, annotations: {kubecast/at: 1s}}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      terminationGracePeriodSeconds: 1
      containers: [{name: main, image: app, resources: {requests: {cpu: "1"}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: done, annotations: {kubecast/duration: 1s}}
spec:
  terminationGracePeriodSeconds: 1
  restartPolicy: Never
  containers: [{name: main, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: slow}
spec:
  terminationGracePeriodSeconds: 60
  containers: [{name: main, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: slower}
spec:
  terminationGracePeriodSeconds: 60
  containers: [{name: main, image: app}]
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: objects}
spec:
  hard: {count/pods: "10", pods: "10"}
