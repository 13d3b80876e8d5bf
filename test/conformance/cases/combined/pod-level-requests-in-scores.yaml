# NodeResourcesFit scores an arriving pod by its containers alone, but a resident by its pod-level requests.
# By its 3 CPUs "wide" would go to the large node. Once it is on the small one, "next" avoids that.
apiVersion: kubecast/v1
kind: Scenario
metadata:
  name: pod-level-requests-in-scores
  annotations: {conformance/checkpoints: 7s}
---
apiVersion: v1
kind: Node
metadata: {name: small}
status: {allocatable: {cpu: "4", memory: 8Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: large}
status: {allocatable: {cpu: "32", memory: 64Gi}}
---
apiVersion: v1
kind: Pod
metadata: {name: resident}
spec:
  nodeName: large
  containers: [{name: main, image: app, resources: {requests: {cpu: "8", memory: 16Gi}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: wide, annotations: {kubecast/at: 2s}}
spec:
  resources: {requests: {cpu: "3", memory: 6Gi}}
  containers: [{name: main, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: next, annotations: {kubecast/at: 4s}}
spec:
  containers: [{name: main, image: app, resources: {requests: {cpu: 100m, memory: 200Mi}}}]
