# kubectl run makes a pod that gets the LimitRange's defaults. Setting only a limit on a Deployment rolls it, and the
# new pods request that limit. A scale with the wrong --current-replicas does nothing.
apiVersion: kubecast/v1
kind: Scenario
metadata:
  name: run-and-set-resources
  annotations: {conformance/checkpoints: 7s 16s}
spec:
  timeline:
    - {at: 2s, kubectl: "run plain --image=app"}
    - at: 2s
      kubectl: >-
        run pinned --image=app --restart=Never --overrides='{"spec":{"nodeName":"worker"}}' --command -- sleep 8
    - {at: 9s, kubectl: "set resources deploy/web -c main --limits=cpu=1"}
    - {at: 3s, kubectl: "scale deploy/web --current-replicas=5 --replicas=9"}
---
apiVersion: v1
kind: Node
metadata: {name: worker}
status: {allocatable: {cpu: "8", memory: 32Gi}}
---
apiVersion: v1
kind: LimitRange
metadata: {name: defaults}
spec:
  limits:
    - {type: Container, default: {cpu: 500m}, defaultRequest: {cpu: 250m}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: compute}
spec:
  hard: {requests.cpu: "6", limits.cpu: "6"}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      terminationGracePeriodSeconds: 1
      containers: [{name: main, image: app}]
