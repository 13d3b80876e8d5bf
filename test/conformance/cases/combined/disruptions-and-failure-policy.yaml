# Taint eviction, drain and preemption all mark a pod DisruptionTarget, so a failure policy can ignore them; a plain
# deletion still counts.
apiVersion: kubecast/v1
kind: Scenario
metadata:
  name: disruptions-and-failure-policy
  annotations: {conformance/checkpoints: 9s 20s}
spec:
  timeline:
    - {at: 4s, kubectl: "taint node a fault:NoExecute"}
    - {at: 4s, kubectl: "drain b"}
    - {at: 4s, kubectl: "delete pod -l app=deleted --wait=false"}
---
apiVersion: v1
kind: Node
metadata: {name: a}
status: {allocatable: {cpu: "1", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: b}
status: {allocatable: {cpu: "1", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: c}
status: {allocatable: {cpu: "1", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: d}
status: {allocatable: {cpu: "1", memory: 32Gi}}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: high}
value: 1000
---
apiVersion: batch/v1
kind: Job
metadata: {name: tainted}
spec:
  parallelism: 1
  completions: 1
  backoffLimit: 0
  podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]}
  template:
    metadata: {labels: {app: tainted}, annotations: {kubecast/duration: 10m}}
    spec:
      terminationGracePeriodSeconds: 1
      restartPolicy: Never
      nodeSelector: {kubernetes.io/hostname: a}
      containers: [{name: main, image: app, resources: {requests: {cpu: "1"}}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: drained}
spec:
  parallelism: 1
  completions: 1
  backoffLimit: 0
  podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]}
  template:
    metadata: {labels: {app: drained}, annotations: {kubecast/duration: 10m}}
    spec:
      terminationGracePeriodSeconds: 1
      restartPolicy: Never
      nodeSelector: {kubernetes.io/hostname: b}
      containers: [{name: main, image: app, resources: {requests: {cpu: "1"}}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: preempted}
spec:
  parallelism: 1
  completions: 1
  backoffLimit: 0
  podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]}
  template:
    metadata: {labels: {app: preempted}, annotations: {kubecast/duration: 10m}}
    spec:
      terminationGracePeriodSeconds: 1
      restartPolicy: Never
      nodeSelector: {kubernetes.io/hostname: c}
      containers: [{name: main, image: app, resources: {requests: {cpu: "1"}}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: deleted}
spec:
  parallelism: 1
  completions: 1
  backoffLimit: 0
  podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]}
  template:
    metadata: {labels: {app: deleted}, annotations: {kubecast/duration: 10m}}
    spec:
      terminationGracePeriodSeconds: 1
      restartPolicy: Never
      nodeSelector: {kubernetes.io/hostname: d}
      containers: [{name: main, image: app, resources: {requests: {cpu: "1"}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: urgent, annotations: {kubecast/at: 4s}}
spec:
  terminationGracePeriodSeconds: 1
  nodeSelector: {kubernetes.io/hostname: c}
  priorityClassName: high
  containers: [{name: main, image: app, resources: {requests: {cpu: "1"}}}]
