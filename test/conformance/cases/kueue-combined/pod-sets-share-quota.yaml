# Each pod set takes a flavor from each resource group, counting what earlier pod sets took. Only the pod set with a
# minCount shrinks, and a request of 0 for a resource that the queue does not cover is still refused.
apiVersion: kubecast/v1
kind: Scenario
metadata: {name: pod-sets-share-quota, annotations: {conformance/checkpoints: 12s}}
---
apiVersion: v1
kind: Node
metadata: {name: worker}
status: {allocatable: {cpu: 256, memory: 1Ti}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: default}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: small}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: large}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: split}
spec:
  namespaceSelector: {}
  resourceGroups:
    - {coveredResources: [cpu], flavors: [{name: small, resources: [{name: cpu, nominalQuota: 4}]}, {name: large, resources: [{name: cpu, nominalQuota: 8}]}]}
    - {coveredResources: [memory], flavors: [{name: default, resources: [{name: memory, nominalQuota: 8Gi}]}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: split}
spec: {clusterQueue: split}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: shrinks}
spec:
  namespaceSelector: {}
  resourceGroups:
    - {coveredResources: [cpu], flavors: [{name: default, resources: [{name: cpu, nominalQuota: 7}]}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: shrinks}
spec: {clusterQueue: shrinks}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: pods}
spec:
  namespaceSelector: {}
  resourceGroups:
    - {coveredResources: [pods], flavors: [{name: small, resources: [{name: pods, nominalQuota: 2}]}, {name: large, resources: [{name: pods, nominalQuota: 5}]}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: pods}
spec: {clusterQueue: pods}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: zero}
spec:
  namespaceSelector: {}
  resourceGroups:
    - {coveredResources: [cpu], flavors: [{name: default, resources: [{name: cpu, nominalQuota: 4}]}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: zero}
spec: {clusterQueue: zero}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Workload
metadata: {name: three-sets}
spec:
  queueName: split
  podSets:
    - {name: a, count: 1, template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 3, memory: 1Gi}}}]}}}
    - {name: b, count: 2, template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 1}}}]}}}
    - {name: c, count: 1, template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 1, memory: 1Gi}}}]}}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Workload
metadata: {name: memory-short, annotations: {kubecast/at: 4s}}
spec:
  queueName: split
  podSets:
    - {name: a, count: 1, template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 1, memory: 4Gi}}}]}}}
    - {name: b, count: 1, template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {memory: 4Gi}}}]}}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Workload
metadata: {name: elastic}
spec:
  queueName: shrinks
  podSets:
    - {name: driver, count: 1, template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 2}}}]}}}
    - {name: workers, count: 8, minCount: 2, template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 1}}}]}}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Workload
metadata: {name: no-requests}
spec:
  queueName: pods
  podSets:
    - {name: main, count: 3, template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {}}}]}}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Workload
metadata: {name: zero-memory}
spec:
  queueName: zero
  podSets:
    - {name: main, count: 1, template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 1, memory: 0}}}]}}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Workload
metadata: {name: nothing}
spec:
  queueName: zero
  podSets:
    - {name: main, count: 2, template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {}}}]}}}
