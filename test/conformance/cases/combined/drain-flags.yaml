# --pod-selector narrows a drain, --disable-eviction ignores budgets, finished pods need no flag, and a pod that is
# not ready may be evicted only while its budget is otherwise met or says AlwaysAllow.
apiVersion: kubecast/v1
kind: Scenario
metadata:
  name: drain-flags
  annotations: {conformance/checkpoints: 11s}
spec:
  timeline:
    - {at: 4s, kubectl: "drain a --pod-selector=app=chosen"}
    - {at: 4s, kubectl: "drain b --disable-eviction"}
    - {at: 5s, kubectl: "drain c"}
    - {at: 5s, kubectl: "drain d --force"}
---
apiVersion: v1
kind: Node
metadata: {name: a}
status: {allocatable: {cpu: "4", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: b}
status: {allocatable: {cpu: "4", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: c}
status: {allocatable: {cpu: "4", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: d}
status: {allocatable: {cpu: "4", memory: 32Gi}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: chosen}
spec:
  replicas: 1
  selector: {matchLabels: {app: chosen}}
  template:
    metadata: {labels: {app: chosen}}
    spec:
      terminationGracePeriodSeconds: 1
      nodeSelector: {kubernetes.io/hostname: a}
      containers: [{name: main, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: spared}
spec:
  terminationGracePeriodSeconds: 1
  nodeSelector: {kubernetes.io/hostname: a}
  containers: [{name: main, image: app}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: guarded}
spec: {minAvailable: 1, selector: {matchLabels: {app: guarded}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: guarded}
spec:
  replicas: 1
  selector: {matchLabels: {app: guarded}}
  template:
    metadata: {labels: {app: guarded}}
    spec:
      terminationGracePeriodSeconds: 1
      nodeSelector: {kubernetes.io/hostname: b}
      containers: [{name: main, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: finished, annotations: {kubecast/duration: 1s}}
spec:
  terminationGracePeriodSeconds: 1
  nodeSelector: {kubernetes.io/hostname: c}
  restartPolicy: Never
  volumes: [{name: scratch, emptyDir: {}}]
  containers: [{name: main, image: app}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: starting}
spec: {minAvailable: 1, selector: {matchLabels: {app: starting}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: starting}
spec:
  replicas: 1
  selector: {matchLabels: {app: starting}}
  template:
    metadata: {labels: {app: starting}, annotations: {kubecast/startup: never}}
    spec:
      terminationGracePeriodSeconds: 1
      nodeSelector: {kubernetes.io/hostname: c}
      containers: [{name: main, image: app}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: twice-a}
spec: {minAvailable: 0, selector: {matchLabels: {app: twice}}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: twice-b}
spec: {minAvailable: 0, selector: {matchLabels: {app: twice}}}
---
apiVersion: v1
kind: Pod
metadata: {name: twice, labels: {app: twice}}
spec:
  terminationGracePeriodSeconds: 1
  nodeSelector: {kubernetes.io/hostname: d}
  containers: [{name: main, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: unguarded}
spec:
  terminationGracePeriodSeconds: 1
  nodeSelector: {kubernetes.io/hostname: d}
  containers: [{name: main, image: app}]
