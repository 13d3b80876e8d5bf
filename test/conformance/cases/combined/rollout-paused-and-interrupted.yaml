# A paused Deployment scales but does not roll out. A second change during a rollout first removes the pods of the
# unfinished one. Pods ask 10m, then 1 cpu, then 10 cpu.
apiVersion: kubecast/v1
kind: Scenario
metadata: {name: rollout-paused-and-interrupted, annotations: {conformance/checkpoints: 8s 16s 27s}}
spec:
  timeline:
    - {at: 2s, kubectl: "patch deployment paused -p '{\"spec\":{\"paused\":true}}'"}
    - {at: 3s, kubectl: "set resources deployment paused --requests=cpu=100m"}
    - {at: 3s, kubectl: "patch deployment web -p '{\"spec\":{\"template\":{\"metadata\":{\"annotations\":{\"kubecast/startup\":\"never\"}},\"spec\":{\"containers\":[{\"name\":\"main\",\"resources\":{\"requests\":{\"cpu\":\"1\"}}}]}}}}'"}
    - {at: 4s, kubectl: "scale deployment paused --replicas=3"}
    - {at: 11s, kubectl: "set resources deployment web --requests=cpu=10"}
    - {at: 20s, kubectl: "patch deployment paused -p '{\"spec\":{\"paused\":false}}'"}
---
apiVersion: v1
kind: Node
metadata: {name: worker}
status: {allocatable: {cpu: "64", memory: 256Gi}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: meter}
spec:
  hard: {requests.cpu: "100"}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: paused}
spec:
  replicas: 2
  selector: {matchLabels: {app: paused}}
  template:
    metadata: {labels: {app: paused}}
    spec:
      terminationGracePeriodSeconds: 1
      containers: [{name: main, image: busybox, resources: {requests: {cpu: 10m}}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 4
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      terminationGracePeriodSeconds: 1
      containers: [{name: main, image: busybox, resources: {requests: {cpu: 10m}}}]
