# Objects that decode but that the API server refuses as Invalid, beside near misses that it accepts.
apiVersion: kubecast/v1
kind: Scenario
metadata:
  name: invalid-objects
  annotations: {conformance/checkpoints: 3s}
---
apiVersion: v1
kind: Node
metadata: {name: worker}
status: {allocatable: {cpu: "16", memory: 32Gi, hugepages-2Mi: 1Gi}}
---
apiVersion: v1
kind: Pod
metadata: {name: Upper_Case}
spec:
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: bad-label, labels: {team: "a b"}}
spec:
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: twin-containers}
spec:
  terminationGracePeriodSeconds: 1
  containers: [{name: a, image: app}, {name: a, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: no-image}
spec:
  terminationGracePeriodSeconds: 1
  containers: [{name: a}]
---
apiVersion: v1
kind: Pod
metadata: {name: negative}
spec:
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: app, resources: {requests: {cpu: "-1"}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: unknown-resource}
spec:
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: app, resources: {limits: {gpu: "1"}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: huge-pages-alone}
spec:
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: app, resources: {limits: {hugepages-2Mi: 4Mi}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: huge-pages}
spec:
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: app, resources: {limits: {hugepages-2Mi: 4Mi, cpu: "1"}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: huge-pages-uneven}
spec:
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: app, resources: {limits: {hugepages-2Mi: 3Mi, cpu: "1"}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: seconds-without-no-execute}
spec:
  terminationGracePeriodSeconds: 1
  tolerations: [{key: a, operator: Exists, tolerationSeconds: 5}]
  containers: [{name: main, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: exists-with-value}
spec:
  terminationGracePeriodSeconds: 1
  tolerations: [{key: a, operator: Exists, value: b}]
  containers: [{name: main, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: equal-without-key}
spec:
  terminationGracePeriodSeconds: 1
  tolerations: [{value: b}]
  containers: [{name: main, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: gated-and-pinned}
spec:
  terminationGracePeriodSeconds: 1
  nodeName: worker
  schedulingGates: [{name: hold}]
  containers: [{name: main, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: zero-deadline}
spec:
  terminationGracePeriodSeconds: 1
  activeDeadlineSeconds: 0
  containers: [{name: main, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: zero-skew}
spec:
  terminationGracePeriodSeconds: 1
  topologySpreadConstraints: [{maxSkew: 0, topologyKey: zone, whenUnsatisfiable: DoNotSchedule}]
  containers: [{name: main, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: soft-min-domains}
spec:
  terminationGracePeriodSeconds: 1
  topologySpreadConstraints: [{maxSkew: 1, minDomains: 2, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway}]
  containers: [{name: main, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: no-terms}
spec:
  terminationGracePeriodSeconds: 1
  affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: []}}}
  containers: [{name: main, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: in-nothing}
spec:
  terminationGracePeriodSeconds: 1
  affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: In}]}]}}}
  containers: [{name: main, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: no-topology-key}
spec:
  terminationGracePeriodSeconds: 1
  affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: "", labelSelector: {}}]}}
  containers: [{name: main, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: same-host-port}
spec:
  terminationGracePeriodSeconds: 1
  containers: [{name: a, image: app, ports: [{containerPort: 80, hostPort: 80}]}, {name: b, image: app, ports: [{containerPort: 81, hostPort: 80}]}]
---
apiVersion: v1
kind: Pod
metadata: {name: pod-level-gpu}
spec:
  terminationGracePeriodSeconds: 1
  resources: {limits: {nvidia.com/gpu: "1"}}
  containers: [{name: main, image: app}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: mismatch}
spec:
  replicas: 1
  selector: {matchLabels: {app: other}}
  template:
    metadata: {labels: {app: mismatch}}
    spec:
      terminationGracePeriodSeconds: 1
      containers: [{name: main, image: app}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: never-restarts}
spec:
  replicas: 1
  selector: {matchLabels: {app: never-restarts}}
  template:
    metadata: {labels: {app: never-restarts}}
    spec:
      terminationGracePeriodSeconds: 1
      restartPolicy: Never
      containers: [{name: main, image: app}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: with-deadline}
spec:
  replicas: 1
  selector: {matchLabels: {app: with-deadline}}
  template:
    metadata: {labels: {app: with-deadline}}
    spec:
      terminationGracePeriodSeconds: 1
      activeDeadlineSeconds: 60
      containers: [{name: main, image: app}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: cannot-roll}
spec:
  replicas: 1
  selector: {matchLabels: {app: cannot-roll}}
  strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 0}}
  template:
    metadata: {labels: {app: cannot-roll}}
    spec:
      terminationGracePeriodSeconds: 1
      containers: [{name: main, image: app}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: request-over-limit}
spec:
  replicas: 1
  selector: {matchLabels: {app: request-over-limit}}
  template:
    metadata: {labels: {app: request-over-limit}}
    spec:
      terminationGracePeriodSeconds: 1
      containers: [{name: main, image: app, resources: {requests: {cpu: "2"}, limits: {cpu: "1"}}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: gpu-without-limit}
spec:
  replicas: 1
  selector: {matchLabels: {app: gpu-without-limit}}
  template:
    metadata: {labels: {app: gpu-without-limit}}
    spec:
      terminationGracePeriodSeconds: 1
      containers: [{name: main, image: app, resources: {requests: {nvidia.com/gpu: "1"}}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: always-restarts}
spec:
  parallelism: 1
  completions: 1
  template:
    metadata: {labels: {app: always-restarts}}
    spec:
      terminationGracePeriodSeconds: 1
      containers: [{name: main, image: app}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: indexed-without-completions}
spec:
  parallelism: 2
  completionMode: Indexed
  template:
    metadata: {labels: {app: indexed-without-completions}}
    spec:
      terminationGracePeriodSeconds: 1
      restartPolicy: Never
      containers: [{name: main, image: app}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: per-index-not-indexed}
spec:
  parallelism: 1
  completions: 1
  backoffLimitPerIndex: 1
  template:
    metadata: {labels: {app: per-index-not-indexed}}
    spec:
      terminationGracePeriodSeconds: 1
      restartPolicy: Never
      containers: [{name: main, image: app}]
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: too-high, annotations: {kubecast/at: 1ms}}
value: 2000000000
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: system-mine, annotations: {kubecast/at: 1ms}}
value: 5
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: default-one, annotations: {kubecast/at: 1ms}}
value: 1
globalDefault: true
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: default-two, annotations: {kubecast/at: 500ms}}
value: 2
globalDefault: true
---
apiVersion: v1
kind: LimitRange
metadata: {name: min-over-max, annotations: {kubecast/at: 1ms}}
spec:
  limits:
    - {type: Container, min: {cpu: "2"}, max: {cpu: "1"}}
---
apiVersion: v1
kind: LimitRange
metadata: {name: pod-default, annotations: {kubecast/at: 1ms}}
spec:
  limits:
    - {type: Pod, default: {cpu: "1"}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: best-effort-cpu, annotations: {kubecast/at: 1ms}}
spec:
  hard: {cpu: "1"}
  scopes: [BestEffort]
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: both-ways, annotations: {kubecast/at: 1ms}}
spec:
  hard: {pods: "1"}
  scopes: [Terminating, NotTerminating]
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: unknown-name, annotations: {kubecast/at: 1ms}}
spec:
  hard: {gpus: "1"}
