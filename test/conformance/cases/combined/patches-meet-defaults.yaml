# A patch sees the API server's defaults. A JSON patch can replace what the manifest left out, a Job keeps its one
# completion, and Recreate is refused beside the default rollingUpdate.
apiVersion: kubecast/v1
kind: Scenario
metadata:
  name: patches-meet-defaults
  annotations: {conformance/checkpoints: 10s}
spec:
  timeline:
    - at: 2s
      kubectl: >-
        patch deployment surging --type=json -p '[{"op":"replace","path":"/spec/strategy/rollingUpdate/maxSurge","value":2},{"op":"add","path":"/spec/template/spec/containers/0/resources/requests","value":{"cpu":"99"}}]'
    - at: 3s
      kubectl: >-
        patch deployment recreated -p '{"spec":{"replicas":2,"strategy":{"type":"Recreate"}}}'
    - at: 4s
      kubectl: >-
        patch job single -p '{"spec":{"parallelism":3}}'
    - at: 5s
      kubectl: >-
        patch node spare --type=json -p '[{"op":"replace","path":"/spec/unschedulable","value":true}]'
---
apiVersion: v1
kind: Node
metadata: {name: worker}
status: {allocatable: {cpu: "8", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: spare}
status: {allocatable: {cpu: "1", memory: 32Gi}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: surging}
spec:
  replicas: 2
  selector: {matchLabels: {app: surging}}
  template:
    metadata: {labels: {app: surging}}
    spec:
      terminationGracePeriodSeconds: 1
      nodeSelector: {kubernetes.io/hostname: worker}
      containers: [{name: main, image: app}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: recreated}
spec:
  replicas: 1
  selector: {matchLabels: {app: recreated}}
  template:
    metadata: {labels: {app: recreated}}
    spec:
      terminationGracePeriodSeconds: 1
      nodeSelector: {kubernetes.io/hostname: worker}
      containers: [{name: main, image: app}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: single}
spec:
  template:
    metadata: {labels: {app: single}, annotations: {kubecast/duration: 10m}}
    spec:
      terminationGracePeriodSeconds: 1
      restartPolicy: Never
      nodeSelector: {kubernetes.io/hostname: worker}
      containers: [{name: main, image: app}]
