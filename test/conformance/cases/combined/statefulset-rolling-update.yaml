# A StatefulSet replaces its pods one at a time from the highest ordinal down, even under Parallel, and stops at the
# partition. OnDelete replaces none. Old pods ask 10m, new ones 1 cpu.
apiVersion: kubecast/v1
kind: Scenario
metadata: {name: statefulset-rolling-update, annotations: {conformance/checkpoints: 31s 39s 47s 56s}}
spec:
  timeline:
    - {at: 27s, kubectl: "set resources statefulset ordered parallel manual --requests=cpu=1"}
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
kind: StatefulSet
metadata: {name: ordered}
spec:
  replicas: 3
  serviceName: ordered
  updateStrategy: {rollingUpdate: {partition: 1}}
  selector: {matchLabels: {app: ordered}}
  template:
    metadata: {labels: {app: ordered}, annotations: {kubecast/startup: 8s}}
    spec:
      terminationGracePeriodSeconds: 8
      containers: [{name: main, image: busybox, resources: {requests: {cpu: 10m}}}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: parallel}
spec:
  replicas: 3
  serviceName: parallel
  podManagementPolicy: Parallel
  selector: {matchLabels: {app: parallel}}
  template:
    metadata: {labels: {app: parallel}, annotations: {kubecast/startup: 8s}}
    spec:
      terminationGracePeriodSeconds: 8
      containers: [{name: main, image: busybox, resources: {requests: {cpu: 10m}}}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: manual}
spec:
  replicas: 1
  serviceName: manual
  updateStrategy: {type: OnDelete}
  selector: {matchLabels: {app: manual}}
  template:
    metadata: {labels: {app: manual}}
    spec:
      terminationGracePeriodSeconds: 8
      containers: [{name: main, image: busybox, resources: {requests: {cpu: 10m}}}]
