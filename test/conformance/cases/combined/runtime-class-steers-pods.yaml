# A RuntimeClass adds its node selector and tolerations, and its overhead counts against both the node and the quota.
# A conflicting selector, or an overhead that the class does not have, is refused.
apiVersion: kubecast/v1
kind: Scenario
metadata:
  name: runtime-class-steers-pods
  annotations: {conformance/checkpoints: 4s 12s}
spec:
  timeline:
    - {at: 7s, kubectl: "taint node sandbox sandboxed=true:NoExecute"}
---
apiVersion: v1
kind: Node
metadata: {name: plain}
status: {allocatable: {cpu: "8", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: sandbox, labels: {runtime: kata}}
spec: {taints: [{key: sandboxed, value: "true", effect: NoSchedule}]}
status: {allocatable: {cpu: "2", memory: 32Gi}}
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: kata}
handler: kata
overhead: {podFixed: {cpu: 500m}}
scheduling:
  nodeSelector: {runtime: kata}
  tolerations: [{key: sandboxed, operator: Exists}]
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: bare}
handler: bare
scheduling: {}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: compute}
spec:
  hard: {requests.cpu: "4"}
---
apiVersion: v1
kind: Pod
metadata: {name: first}
spec:
  terminationGracePeriodSeconds: 1
  runtimeClassName: kata
  containers: [{name: main, image: app, resources: {requests: {cpu: "1"}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: no-room}
spec:
  terminationGracePeriodSeconds: 1
  runtimeClassName: kata
  containers: [{name: main, image: app, resources: {requests: {cpu: "100m"}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: conflict}
spec:
  terminationGracePeriodSeconds: 1
  runtimeClassName: kata
  nodeSelector: {runtime: runc}
  containers: [{name: main, image: app, resources: {requests: {cpu: "100m"}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: wrong-overhead}
spec:
  terminationGracePeriodSeconds: 1
  runtimeClassName: kata
  overhead: {cpu: 100m}
  containers: [{name: main, image: app, resources: {requests: {cpu: "100m"}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: same-overhead}
spec:
  terminationGracePeriodSeconds: 1
  runtimeClassName: kata
  overhead: {cpu: "0.5"}
  containers: [{name: main, image: app, resources: {requests: {cpu: "100m"}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: overhead-without-class}
spec:
  terminationGracePeriodSeconds: 1
  overhead: {cpu: 100m}
  containers: [{name: main, image: app, resources: {requests: {cpu: "100m"}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: class-without-overhead}
spec:
  terminationGracePeriodSeconds: 1
  runtimeClassName: bare
  overhead: {cpu: 100m}
  containers: [{name: main, image: app, resources: {requests: {cpu: "100m"}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: over-quota}
spec:
  terminationGracePeriodSeconds: 1
  runtimeClassName: kata
  containers: [{name: main, image: app, resources: {requests: {cpu: "900m"}}}]
