# What Kueue's webhooks and CRD rules refuse.
apiVersion: kubecast/v1
kind: Scenario
metadata: {name: invalid-kueue-objects, annotations: {conformance/checkpoints: 8s}}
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
kind: ClusterQueue
metadata: {name: valid}
spec:
  namespaceSelector: {}
  resourceGroups:
    - {coveredResources: [cpu], flavors: [{name: default, resources: [{name: cpu, nominalQuota: 2}]}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: valid}
spec: {clusterQueue: valid}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: lends-too-much, annotations: {kubecast/at: 2s}}
spec:
  namespaceSelector: {}
  cohortName: all
  resourceGroups:
    - {coveredResources: [cpu], flavors: [{name: default, resources: [{name: cpu, nominalQuota: 2, lendingLimit: 3}]}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: limit-without-cohort, annotations: {kubecast/at: 2s}}
spec:
  namespaceSelector: {}
  resourceGroups:
    - {coveredResources: [cpu], flavors: [{name: default, resources: [{name: cpu, nominalQuota: 2, borrowingLimit: 1}]}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: borrows-without-reclaim, annotations: {kubecast/at: 2s}}
spec:
  namespaceSelector: {}
  preemption: {borrowWithinCohort: {policy: LowerPriority}}
  resourceGroups:
    - {coveredResources: [cpu], flavors: [{name: default, resources: [{name: cpu, nominalQuota: 2}]}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: preference-alone, annotations: {kubecast/at: 2s}}
spec:
  namespaceSelector: {}
  flavorFungibility: {preference: BorrowingOverPreemption}
  resourceGroups:
    - {coveredResources: [cpu], flavors: [{name: default, resources: [{name: cpu, nominalQuota: 2}]}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: preference-with-default, annotations: {kubecast/at: 2s}}
spec:
  namespaceSelector: {}
  flavorFungibility: {whenCanBorrow: TryNextFlavor, preference: BorrowingOverPreemption}
  resourceGroups:
    - {coveredResources: [cpu], flavors: [{name: default, resources: [{name: cpu, nominalQuota: 2}]}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: flavor-twice, annotations: {kubecast/at: 2s}}
spec:
  namespaceSelector: {}
  resourceGroups:
    - {coveredResources: [cpu], flavors: [{name: default, resources: [{name: cpu, nominalQuota: 1}]}]}
    - {coveredResources: [memory], flavors: [{name: default, resources: [{name: memory, nominalQuota: 1Gi}]}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: negative-weight, annotations: {kubecast/at: 3s}}
spec:
  namespaceSelector: {}
  fairSharing: {weight: -1}
  resourceGroups:
    - {coveredResources: [cpu], flavors: [{name: default, resources: [{name: cpu, nominalQuota: 2}]}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Cohort
metadata: {name: root-with-limit, annotations: {kubecast/at: 3s}}
spec:
  resourceGroups:
    - {coveredResources: [cpu], flavors: [{name: default, resources: [{name: cpu, nominalQuota: 2, lendingLimit: 1}]}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: topology-without-labels, annotations: {kubecast/at: 3s}}
spec: {topologyName: racks}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Workload
metadata: {name: two-min-counts, annotations: {kubecast/at: 4s}}
spec:
  queueName: valid
  podSets:
    - {name: a, count: 2, minCount: 1, template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 1}}}]}}}
    - {name: b, count: 2, minCount: 1, template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 1}}}]}}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Workload
metadata: {name: min-above-count, annotations: {kubecast/at: 4s}}
spec:
  queueName: valid
  podSets:
    - {name: a, count: 2, minCount: 3, template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 1}}}]}}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Workload
metadata: {name: class-without-priority, annotations: {kubecast/at: 4s}}
spec:
  queueName: valid
  priorityClassRef: {group: kueue.x-k8s.io, kind: WorkloadPriorityClass, name: high}
  podSets:
    - {name: main, count: 1, template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 1}}}]}}}
