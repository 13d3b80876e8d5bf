# Pods evicted from a tainted zone cannot all move: the zone still counts in the skew, unless nodeTaintsPolicy honours
# taints.
apiVersion: kubecast/v1
kind: Scenario
metadata:
  name: evicted-pods-respect-spread
  annotations: {conformance/checkpoints: 3s 11s, conformance/ties: harmless}
spec:
  timeline:
    - {at: 5s, kubectl: "taint node -l zone=b outage:NoExecute"}
---
apiVersion: v1
kind: Node
metadata: {name: a, labels: {zone: a}}
status: {allocatable: {cpu: "8", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: b, labels: {zone: b}}
status: {allocatable: {cpu: "8", memory: 32Gi}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: counts-it}
spec:
  replicas: 4
  selector: {matchLabels: {app: counts-it}}
  template:
    metadata: {labels: {app: counts-it}}
    spec:
      terminationGracePeriodSeconds: 1
      topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: counts-it}}}]
      containers: [{name: main, image: app, resources: {requests: {cpu: "500m"}}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: skips-it}
spec:
  replicas: 4
  selector: {matchLabels: {app: skips-it}}
  template:
    metadata: {labels: {app: skips-it}}
    spec:
      terminationGracePeriodSeconds: 1
      topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: skips-it}}, nodeTaintsPolicy: Honor}]
      containers: [{name: main, image: app, resources: {requests: {cpu: "500m"}}}]
