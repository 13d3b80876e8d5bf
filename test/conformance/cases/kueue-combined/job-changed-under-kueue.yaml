# Changing the parallelism of a running Job replaces its Workload, so it goes behind those that wait. Suspending an
# admitted Job by hand does not last. A waiting Job follows its queue label and its priority class.
apiVersion: kubecast/v1
kind: Scenario
metadata:
  name: job-changed-under-kueue
  annotations: {conformance/checkpoints: 7s 16s 25s 33s}
spec:
  timeline:
    - at: 9s
      kubectl: patch job first -p '{"spec":{"parallelism":3}}'
    - at: 19s
      kubectl: patch job second -p '{"spec":{"suspend":true}}'
    - at: 19s
      kubectl: label job third kueue.x-k8s.io/priority-class=high --overwrite
    - at: 28s
      kubectl: label job first kueue.x-k8s.io/queue-name=spare --overwrite
---
apiVersion: config.kueue.x-k8s.io/v1beta2
kind: Configuration
integrations:
  frameworks: [batch/job]
---
apiVersion: v1
kind: Node
metadata: {name: worker}
status: {allocatable: {cpu: "32", memory: 32Gi}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: WorkloadPriorityClass
metadata: {name: high}
value: 100
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: WorkloadPriorityClass
metadata: {name: low}
value: 1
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
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: spare}
spec:
  namespaceSelector: {}
  preemption: {withinClusterQueue: LowerPriority}
  resourceGroups:
    - coveredResources: [cpu]
      flavors: [{name: default, resources: [{name: cpu, nominalQuota: 3}]}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: spare}
spec: {clusterQueue: spare}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: first
  labels: {kueue.x-k8s.io/queue-name: main}
spec:
  parallelism: 2
  completions: 6
  template:
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 1
      containers: [{name: main, image: busybox, resources: {requests: {cpu: "1"}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: second
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {kubecast/at: 2s}
spec:
  parallelism: 1
  completions: 1
  template:
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 1
      containers: [{name: main, image: busybox, resources: {requests: {cpu: "3"}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: third
  labels: {kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/priority-class: low}
  annotations: {kubecast/at: 4s}
spec:
  parallelism: 1
  completions: 1
  template:
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 1
      containers: [{name: main, image: busybox, resources: {requests: {cpu: "5"}}}]
