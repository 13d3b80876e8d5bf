# A Pod that is not ready in time is deleted for good. A group loses all its pods, and is admitted again without them.
apiVersion: kubecast/v1
kind: Scenario
metadata:
  name: pods-not-ready-in-time
  annotations: {conformance/checkpoints: 3s 11s 29s}
---
apiVersion: config.kueue.x-k8s.io/v1beta2
kind: Configuration
integrations:
  frameworks: [batch/job, pod]
waitForPodsReady:
  timeout: 6s
  requeuingStrategy: {backoffBaseSeconds: 8}
---
apiVersion: v1
kind: Node
metadata: {name: worker}
status: {allocatable: {cpu: "16", memory: 32Gi}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: default}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: main}
spec:
  namespaceSelector: {}
  preemption: {withinClusterQueue: LowerPriority}
  resourceGroups:
    - coveredResources: [cpu]
      flavors: [{name: default, resources: [{name: cpu, nominalQuota: 4}]}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: main}
spec: {clusterQueue: main}
---
apiVersion: v1
kind: Pod
metadata:
  name: slow
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {kubecast/startup: never}
spec:
  restartPolicy: Never
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: busybox, resources: {requests: {cpu: "1"}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: g-0
  labels: {kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/pod-group-name: g}
  annotations: {kueue.x-k8s.io/pod-group-total-count: "2"}
spec:
  restartPolicy: Never
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: busybox, resources: {requests: {cpu: "1"}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: g-1
  labels: {kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/pod-group-name: g}
  annotations: {kueue.x-k8s.io/pod-group-total-count: "2", kubecast/startup: never}
spec:
  restartPolicy: Never
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: busybox, resources: {requests: {cpu: "1"}}}]
