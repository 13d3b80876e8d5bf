# A DaemonSet replaces maxUnavailable pods at a time, each once it is gone. With maxSurge the new pod starts beside the
# old one, which goes when the new one is ready. Old pods ask 10m, new ones 1 cpu.
apiVersion: kubecast/v1
kind: Scenario
metadata: {name: daemonset-rolling-update, annotations: {conformance/checkpoints: 16s 24s 32s 40s, conformance/ties: any-node}}
spec:
  timeline:
    - {at: 12s, kubectl: "set resources daemonset plain surge --requests=cpu=1"}
---
apiVersion: v1
kind: Node
metadata: {name: a}
status: {allocatable: {cpu: "64", memory: 256Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: b}
status: {allocatable: {cpu: "64", memory: 256Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: c}
status: {allocatable: {cpu: "64", memory: 256Gi}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: meter}
spec:
  hard: {requests.cpu: "100"}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: plain}
spec:
  updateStrategy: {rollingUpdate: {maxUnavailable: "50%"}}
  selector: {matchLabels: {app: plain}}
  template:
    metadata: {labels: {app: plain}, annotations: {kubecast/startup: 8s}}
    spec:
      terminationGracePeriodSeconds: 8
      containers: [{name: main, image: busybox, resources: {requests: {cpu: 10m}}}]
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: surge}
spec:
  updateStrategy: {rollingUpdate: {maxUnavailable: 0, maxSurge: 3}}
  selector: {matchLabels: {app: surge}}
  template:
    metadata: {labels: {app: surge}, annotations: {kubecast/startup: 8s}}
    spec:
      terminationGracePeriodSeconds: 8
      containers: [{name: main, image: busybox, resources: {requests: {cpu: 10m}}}]
