# Each flavor holds either pod of a group, but not both. The pod whose spec has the lower hash gets the first.
apiVersion: kubecast/v1
kind: Scenario
metadata: {name: group-roles-in-hash-order, annotations: {conformance/checkpoints: 26s}}
---
apiVersion: config.kueue.x-k8s.io/v1beta2
kind: Configuration
integrations: {frameworks: [batch/job, pod]}
---
apiVersion: v1
kind: Node
metadata: {name: node, labels: {zone: a}}
status: {allocatable: {cpu: "100", memory: 640Gi}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: first}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: second}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: q1}
spec:
  namespaceSelector: {}
  resourceGroups:
    - coveredResources: [cpu]
      flavors: [{name: first, resources: [{name: cpu, nominalQuota: 3}]}, {name: second, resources: [{name: cpu, nominalQuota: 3}]}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: q1}
spec: {clusterQueue: q1}
---
apiVersion: v1
kind: Pod
metadata:
  name: g1-0
  labels: {kueue.x-k8s.io/queue-name: q1, kueue.x-k8s.io/pod-group-name: g1}
  annotations: {kubecast/at: 1s, kueue.x-k8s.io/pod-group-total-count: "2"}
spec:
  restartPolicy: Never
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: busybox, resources: {requests: {cpu: "3"}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: g1-1
  labels: {kueue.x-k8s.io/queue-name: q1, kueue.x-k8s.io/pod-group-name: g1}
  annotations: {kubecast/at: 3s, kueue.x-k8s.io/pod-group-total-count: "2"}
spec:
  restartPolicy: Never
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: busybox, resources: {requests: {cpu: "2"}}}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: q2}
spec:
  namespaceSelector: {}
  resourceGroups:
    - coveredResources: [cpu]
      flavors: [{name: first, resources: [{name: cpu, nominalQuota: 3}]}, {name: second, resources: [{name: cpu, nominalQuota: 3}]}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: q2}
spec: {clusterQueue: q2}
---
apiVersion: v1
kind: Pod
metadata:
  name: g2-0
  labels: {kueue.x-k8s.io/queue-name: q2, kueue.x-k8s.io/pod-group-name: g2}
  annotations: {kubecast/at: 6s, kueue.x-k8s.io/pod-group-total-count: "2"}
spec:
  restartPolicy: Never
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: busybox, resources: {requests: {cpu: "3"}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: g2-1
  labels: {kueue.x-k8s.io/queue-name: q2, kueue.x-k8s.io/pod-group-name: g2}
  annotations: {kubecast/at: 8s, kueue.x-k8s.io/pod-group-total-count: "2"}
spec:
  restartPolicy: Never
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: busybox, resources: {requests: {cpu: "2"}}}]
  nodeSelector: {zone: a}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: q3}
spec:
  namespaceSelector: {}
  resourceGroups:
    - coveredResources: [cpu]
      flavors: [{name: first, resources: [{name: cpu, nominalQuota: 3}]}, {name: second, resources: [{name: cpu, nominalQuota: 3}]}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: q3}
spec: {clusterQueue: q3}
---
apiVersion: v1
kind: Pod
metadata:
  name: g3-0
  labels: {kueue.x-k8s.io/queue-name: q3, kueue.x-k8s.io/pod-group-name: g3}
  annotations: {kubecast/at: 11s, kueue.x-k8s.io/pod-group-total-count: "2"}
spec:
  restartPolicy: Never
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: busybox, resources: {requests: {cpu: "3"}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: g3-1
  labels: {kueue.x-k8s.io/queue-name: q3, kueue.x-k8s.io/pod-group-name: g3}
  annotations: {kubecast/at: 13s, kueue.x-k8s.io/pod-group-total-count: "2"}
spec:
  restartPolicy: Never
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: busybox, resources: {requests: {cpu: "2"}}}]
  tolerations: [{effect: NoSchedule, key: gpu, operator: Exists}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: q4}
spec:
  namespaceSelector: {}
  resourceGroups:
    - coveredResources: [cpu]
      flavors: [{name: first, resources: [{name: cpu, nominalQuota: 3}]}, {name: second, resources: [{name: cpu, nominalQuota: 3}]}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: q4}
spec: {clusterQueue: q4}
---
apiVersion: v1
kind: Pod
metadata:
  name: g4-0
  labels: {kueue.x-k8s.io/queue-name: q4, kueue.x-k8s.io/pod-group-name: g4}
  annotations: {kubecast/at: 16s, kueue.x-k8s.io/pod-group-total-count: "2"}
spec:
  restartPolicy: Never
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: busybox, resources: {requests: {cpu: "3"}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: g4-1
  labels: {kueue.x-k8s.io/queue-name: q4, kueue.x-k8s.io/pod-group-name: g4}
  annotations: {kubecast/at: 18s, kueue.x-k8s.io/pod-group-total-count: "2"}
spec:
  restartPolicy: Never
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: busybox, resources: {limits: {cpu: 2000m}}, ports: [{containerPort: 80, name: http}]}]
