# A preempted StatefulSet keeps its Workload and comes back as a whole. Scaling it to zero frees the quota for the
# Deployment, whose pods are admitted one by one.
apiVersion: kubecast/v1
kind: Scenario
metadata:
  name: serving-pods-preempted
  annotations: {conformance/checkpoints: 7s 18s 32s 44s}
spec:
  timeline:
    - at: 35s
      kubectl: scale statefulset db --replicas=0
---
apiVersion: config.kueue.x-k8s.io/v1beta2
kind: Configuration
integrations:
  frameworks: [batch/job, pod, statefulset, deployment]
---
apiVersion: v1
kind: Node
metadata: {name: worker}
status: {allocatable: {cpu: "16", memory: 32Gi}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: WorkloadPriorityClass
metadata: {name: high}
value: 100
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
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: db
  labels: {kueue.x-k8s.io/queue-name: main}
spec:
  replicas: 3
  serviceName: db
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      terminationGracePeriodSeconds: 1
      containers: [{name: main, image: busybox, resources: {requests: {cpu: "1"}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: urgent
  labels: {kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/priority-class: high}
  annotations: {kubecast/at: 10s}
spec:
  parallelism: 1
  completions: 1
  template:
    metadata: {annotations: {kubecast/duration: 10s}}
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 1
      containers: [{name: main, image: busybox, resources: {requests: {cpu: "3"}}}]
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {kubecast/at: 28s}
spec:
  replicas: 3
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      terminationGracePeriodSeconds: 1
      containers: [{name: main, image: busybox, resources: {requests: {cpu: "2"}}}]
