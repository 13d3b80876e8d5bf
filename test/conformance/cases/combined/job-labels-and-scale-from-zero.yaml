# A Job with no labels of its own gets its template's, so a selector finds it. A Deployment that is scaled up from 0
# and changed in one patch starts only new pods. Old pods ask 10m, new ones 1 cpu.
apiVersion: kubecast/v1
kind: Scenario
metadata: {name: job-labels-and-scale-from-zero, annotations: {conformance/checkpoints: 11s}}
spec:
  timeline:
    - {at: 3s, kubectl: "delete jobs -l app=report"}
    - {at: 4s, kubectl: "patch deployment web -p '{\"spec\":{\"replicas\":3,\"template\":{\"spec\":{\"containers\":[{\"name\":\"main\",\"resources\":{\"requests\":{\"cpu\":\"1\"}}}]}}}}'"}
---
apiVersion: v1
kind: Node
metadata: {name: worker}
status: {allocatable: {cpu: "64", memory: 256Gi}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: unlabelled}
spec:
  template:
    metadata: {labels: {app: report}}
    spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: labelled, labels: {team: data}}
spec:
  template:
    metadata: {labels: {app: report}}
    spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 0
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}, annotations: {kubecast/startup: 30s}}
    spec: {containers: [{name: main, image: busybox, resources: {requests: {cpu: 10m}}}]}
