# Counts of Deployments, ReplicaSets, Services and cross-namespace affinity pods. A Deployment whose ReplicaSet is
# refused gets no pods, and a deletion frees the count.
apiVersion: kubecast/v1
kind: Scenario
metadata:
  name: object-count-quotas
  annotations: {conformance/checkpoints: 4s 14s}
spec:
  timeline:
    - {at: 7s, kubectl: "delete service first"}
---
apiVersion: v1
kind: Node
metadata: {name: worker}
status: {allocatable: {cpu: "16", memory: 32Gi}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: objects}
spec:
  hard: {count/deployments.apps: "2", count/replicasets.apps: "1", services: "2"}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: cross}
spec:
  hard: {pods: "1"}
  scopeSelector: {matchExpressions: [{scopeName: CrossNamespacePodAffinity, operator: Exists}]}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: classless}
spec:
  hard: {pods: "9"}
  scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: DoesNotExist}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: one}
spec:
  replicas: 1
  selector: {matchLabels: {app: one}}
  template:
    metadata: {labels: {app: one}}
    spec:
      terminationGracePeriodSeconds: 1
      containers: [{name: main, image: app}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: two, annotations: {kubecast/at: 1s}}
spec:
  replicas: 2
  selector: {matchLabels: {app: two}}
  template:
    metadata: {labels: {app: two}}
    spec:
      terminationGracePeriodSeconds: 1
      containers: [{name: main, image: app}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: three, annotations: {kubecast/at: 1500ms}}
spec:
  replicas: 1
  selector: {matchLabels: {app: three}}
  template:
    metadata: {labels: {app: three}}
    spec:
      terminationGracePeriodSeconds: 1
      containers: [{name: main, image: app}]
---
apiVersion: v1
kind: Service
metadata: {name: first, annotations: {kubecast/at: 1s}}
spec: {ports: [{port: 80}]}
---
apiVersion: v1
kind: Service
metadata: {name: second, annotations: {kubecast/at: 2s}}
spec: {ports: [{port: 80}]}
---
apiVersion: v1
kind: Service
metadata: {name: third, annotations: {kubecast/at: 11s}}
spec: {ports: [{port: 80}]}
---
apiVersion: v1
kind: Pod
metadata: {name: names-a-namespace}
spec:
  terminationGracePeriodSeconds: 1
  affinity: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, podAffinityTerm: {topologyKey: zone, namespaces: [default]}}]}}
  containers: [{name: main, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: selects-namespaces}
spec:
  terminationGracePeriodSeconds: 1
  affinity: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, podAffinityTerm: {topologyKey: zone, namespaceSelector: {}}}]}}
  containers: [{name: main, image: app}]
---
apiVersion: v1
kind: Pod
metadata: {name: stays-home}
spec:
  terminationGracePeriodSeconds: 1
  affinity: {podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, podAffinityTerm: {topologyKey: zone, labelSelector: {}}}]}}
  containers: [{name: main, image: app}]
