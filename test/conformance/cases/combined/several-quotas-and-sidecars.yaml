# Pod-level requests, a sidecar and overhead are charged together, with an extended resource under a PriorityClass
# scope and huge pages under both of their names.
apiVersion: kubecast/v1
kind: Scenario
metadata:
  name: several-quotas-and-sidecars
  annotations: {conformance/checkpoints: 3s}
---
apiVersion: v1
kind: Node
metadata: {name: worker}
status: {allocatable: {cpu: "16", memory: 32Gi, hugepages-2Mi: 1Gi, nvidia.com/gpu: "8"}}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: high}
value: 100
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: kata}
handler: kata
overhead: {podFixed: {cpu: 250m, memory: 100M}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: all}
spec:
  hard: {requests.cpu: "8", limits.memory: 8Gi, hugepages-2Mi: 8Mi, requests.hugepages-2Mi: 16Mi}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: high-gpus}
spec:
  hard: {requests.nvidia.com/gpu: "3"}
  scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [high]}]}
---
apiVersion: v1
kind: Pod
metadata: {name: pod-level}
spec:
  terminationGracePeriodSeconds: 1
  runtimeClassName: kata
  resources: {requests: {cpu: "1"}, limits: {memory: 1Gi}}
  initContainers: [{name: proxy, image: app, restartPolicy: Always, resources: {requests: {cpu: 200m}}}]
  containers: [{name: main, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: pod-level-cpu-only}
spec:
  terminationGracePeriodSeconds: 1
  resources: {requests: {cpu: "1"}}
  containers: [{name: main, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: pages}
spec:
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: app, resources: {limits: {cpu: "1", memory: 1Gi, hugepages-2Mi: 6Mi}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: more-pages}
spec:
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: app, resources: {limits: {cpu: "1", memory: 1Gi, hugepages-2Mi: 4Mi}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: gpu-init}
spec:
  terminationGracePeriodSeconds: 1
  priorityClassName: high
  initContainers: [{name: warm, image: app, resources: {limits: {cpu: "1", memory: 1Gi, nvidia.com/gpu: "2"}}}]
  containers: [{name: main, image: app, resources: {limits: {cpu: 500m, memory: 1Gi, nvidia.com/gpu: "1"}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: gpu-over}
spec:
  terminationGracePeriodSeconds: 1
  priorityClassName: high
  containers: [{name: main, image: app, resources: {limits: {cpu: 500m, memory: 1Gi, nvidia.com/gpu: "2"}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: gpu-classless}
spec:
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: app, resources: {limits: {cpu: 500m, memory: 1Gi, nvidia.com/gpu: "2"}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: empty-pod-level}
spec:
  terminationGracePeriodSeconds: 1
  resources: {}
  containers: [{name: main, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: empty-pod-level-qos}
spec:
  terminationGracePeriodSeconds: 1
  resources: {}
  containers: [{name: main, image: app, resources: {limits: {cpu: 100m, memory: 1Gi}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: memory-over}
spec:
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: app, resources: {limits: {cpu: 100m, memory: 5G}}}]
