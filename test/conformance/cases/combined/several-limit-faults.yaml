# A container that breaks two bounds of one LimitRange gets both in its message, init containers come after the
# others, and the priority check comes after the LimitRange's defaults but before its bounds.
apiVersion: kubecast/v1
kind: Scenario
metadata:
  name: several-limit-faults
  annotations: {conformance/checkpoints: 3s}
---
apiVersion: v1
kind: Node
metadata: {name: worker}
status: {allocatable: {cpu: "16", memory: 32Gi, nvidia.com/gpu: "4"}}
---
apiVersion: v1
kind: Namespace
metadata: {name: gpu}
---
apiVersion: v1
kind: Namespace
metadata: {name: pod-level}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: never}
value: 10
preemptionPolicy: Never
---
apiVersion: v1
kind: LimitRange
metadata: {name: bounds}
spec:
  limits:
    - {type: Container, min: {cpu: 200m}, max: {cpu: "2"}, maxLimitRequestRatio: {cpu: "4"}}
---
apiVersion: v1
kind: LimitRange
metadata: {name: gpus, namespace: gpu}
spec:
  limits:
    - {type: Container, max: {nvidia.com/gpu: "2"}, default: {nvidia.com/gpu: "1"}}
---
apiVersion: v1
kind: LimitRange
metadata: {name: defaults, namespace: pod-level}
spec:
  limits:
    - {type: Container, default: {cpu: 500m}, defaultRequest: {cpu: 250m}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: compute, namespace: pod-level}
spec:
  hard: {requests.cpu: "8", limits.cpu: "8"}
---
apiVersion: v1
kind: Pod
metadata: {name: three-faults}
spec:
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: app, resources: {requests: {cpu: 100m}, limits: {cpu: "3"}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: init-too}
spec:
  terminationGracePeriodSeconds: 1
  initContainers: [{name: setup, image: app, resources: {limits: {cpu: "4"}}}]
  containers: [{name: main, image: app, resources: {limits: {cpu: "3"}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: same-fault-twice}
spec:
  terminationGracePeriodSeconds: 1
  containers: [{name: a, image: app, resources: {limits: {cpu: "3"}}}, {name: b, image: app, resources: {limits: {cpu: "3"}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: unknown-class-first}
spec:
  terminationGracePeriodSeconds: 1
  priorityClassName: missing
  containers: [{name: main, image: app, resources: {limits: {cpu: "3"}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: wrong-policy}
spec:
  terminationGracePeriodSeconds: 1
  priorityClassName: never
  preemptionPolicy: PreemptLowerPriority
  containers: [{name: main, image: app, resources: {requests: {cpu: "1"}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: policy-without-class}
spec:
  terminationGracePeriodSeconds: 1
  preemptionPolicy: Never
  containers: [{name: main, image: app, resources: {requests: {cpu: "1"}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: critical}
spec:
  terminationGracePeriodSeconds: 1
  priorityClassName: system-node-critical
  containers: [{name: main, image: app, resources: {requests: {cpu: "1"}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: gets-a-gpu, namespace: gpu}
spec:
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: too-many-gpus, namespace: gpu}
spec:
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: app, resources: {limits: {nvidia.com/gpu: "3"}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: gpu-request-only, namespace: gpu}
spec:
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: app, resources: {requests: {nvidia.com/gpu: "2"}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: pod-limit-only, namespace: pod-level}
spec:
  terminationGracePeriodSeconds: 1
  resources: {limits: {cpu: "2"}}
  containers: [{name: main, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: pod-limit-too-low, namespace: pod-level}
spec:
  terminationGracePeriodSeconds: 1
  resources: {limits: {cpu: 400m}}
  containers: [{name: main, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: pod-request-only, namespace: pod-level}
spec:
  terminationGracePeriodSeconds: 1
  resources: {requests: {cpu: "1"}}
  containers: [{name: main, image: app}]
