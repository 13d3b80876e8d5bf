# A ReplicaSet adopts a bare pod that its selector matches, and makes one fewer. A pod whose label is changed is
# released and replaced. A foreground deletion keeps the Job until its pod has gone.
apiVersion: kubecast/v1
kind: Scenario
metadata: {name: adoption-and-release, annotations: {conformance/checkpoints: 6s 15s 25s}}
spec:
  timeline:
    - {at: 9s, kubectl: "label pod stray app=debug --overwrite"}
    - {at: 9s, kubectl: "delete job report --cascade=foreground --wait=false"}
---
apiVersion: v1
kind: Node
metadata: {name: worker}
status: {allocatable: {cpu: "64", memory: 256Gi}}
---
apiVersion: v1
kind: Pod
metadata: {name: stray, labels: {app: web}}
spec:
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: busybox}]
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: web, annotations: {kubecast/at: 2s}}
spec:
  replicas: 3
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      terminationGracePeriodSeconds: 1
      containers: [{name: main, image: busybox, resources: {requests: {cpu: 10m}}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: report}
spec:
  template:
    metadata: {labels: {app: report}}
    spec: {restartPolicy: Never, terminationGracePeriodSeconds: 11, containers: [{name: main, image: busybox}]}
