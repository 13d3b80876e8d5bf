# Generated: 15 jobs of distinct priorities that ask for cpu and memory, in 5 ClusterQueues of a cohort tree,
# with random limits and policies and fair sharing.
apiVersion: kubecast/v1
kind: Scenario
metadata: {name: random-two-resources-4, annotations: {conformance/checkpoints: 33s 54s}}
---
apiVersion: config.kueue.x-k8s.io/v1beta2
kind: Configuration
fairSharing: {preemptionStrategies: [LessThanOrEqualToFinalShare, LessThanInitialShare]}
---
apiVersion: v1
kind: Node
metadata: {name: worker}
status: {allocatable: {cpu: 256, memory: 1Ti}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: reserved}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: spot}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Cohort
metadata: {name: east}
spec: {parentName: all, fairSharing: {weight: 1}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Cohort
metadata: {name: west}
spec: {parentName: all, fairSharing: {weight: 2}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Cohort
metadata: {name: dock}
spec: {parentName: west, fairSharing: {weight: 1}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: ash}
spec:
  namespaceSelector: {}
  cohortName: east
  preemption: {withinClusterQueue: LowerPriority, reclaimWithinCohort: LowerPriority}
  queueingStrategy: BestEffortFIFO
  flavorFungibility: {whenCanBorrow: TryNextFlavor, whenCanPreempt: TryNextFlavor}
  resourceGroups:
    - {coveredResources: [cpu, memory], flavors: [{name: reserved, resources: [{name: cpu, nominalQuota: "1", lendingLimit: "0"}, {name: memory, nominalQuota: 2Gi}]}, {name: spot, resources: [{name: cpu, nominalQuota: "1"}, {name: memory, nominalQuota: 1Gi}]}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: ash}
spec: {clusterQueue: ash}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: birch}
spec:
  namespaceSelector: {}
  cohortName: east
  preemption: {withinClusterQueue: Never, reclaimWithinCohort: Any}
  queueingStrategy: BestEffortFIFO
  flavorFungibility: {whenCanBorrow: TryNextFlavor, whenCanPreempt: TryNextFlavor}
  resourceGroups:
    - {coveredResources: [cpu, memory], flavors: [{name: reserved, resources: [{name: cpu, nominalQuota: "2"}, {name: memory, nominalQuota: 2Gi, lendingLimit: 2Gi}]}, {name: spot, resources: [{name: cpu, nominalQuota: "3", borrowingLimit: "4"}, {name: memory, nominalQuota: 2Gi, lendingLimit: 2Gi}]}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: birch}
spec: {clusterQueue: birch}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: cedar}
spec:
  namespaceSelector: {}
  cohortName: west
  preemption: {withinClusterQueue: Never, reclaimWithinCohort: LowerPriority}
  queueingStrategy: BestEffortFIFO
  flavorFungibility: {whenCanBorrow: MayStopSearch, whenCanPreempt: MayStopSearch}
  resourceGroups:
    - {coveredResources: [cpu, memory], flavors: [{name: reserved, resources: [{name: cpu, nominalQuota: "3"}, {name: memory, nominalQuota: 1Gi}]}, {name: spot, resources: [{name: cpu, nominalQuota: "0", lendingLimit: "0"}, {name: memory, nominalQuota: 2Gi}]}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: cedar}
spec: {clusterQueue: cedar}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: elm}
spec:
  namespaceSelector: {}
  cohortName: dock
  preemption: {withinClusterQueue: Never, reclaimWithinCohort: LowerPriority}
  queueingStrategy: BestEffortFIFO
  flavorFungibility: {whenCanBorrow: MayStopSearch, whenCanPreempt: MayStopSearch}
  resourceGroups:
    - {coveredResources: [cpu, memory], flavors: [{name: reserved, resources: [{name: cpu, nominalQuota: "1"}, {name: memory, nominalQuota: 1Gi}]}, {name: spot, resources: [{name: cpu, nominalQuota: "2", borrowingLimit: "3"}, {name: memory, nominalQuota: 0Gi}]}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: elm}
spec: {clusterQueue: elm}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: fir}
spec:
  namespaceSelector: {}
  cohortName: dock
  preemption: {withinClusterQueue: LowerPriority, reclaimWithinCohort: Any}
  queueingStrategy: BestEffortFIFO
  flavorFungibility: {whenCanBorrow: TryNextFlavor, whenCanPreempt: MayStopSearch}
  resourceGroups:
    - {coveredResources: [cpu, memory], flavors: [{name: reserved, resources: [{name: cpu, nominalQuota: "2", borrowingLimit: "1"}, {name: memory, nominalQuota: 2Gi}]}, {name: spot, resources: [{name: cpu, nominalQuota: "0"}, {name: memory, nominalQuota: 1Gi}]}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: fir}
spec: {clusterQueue: fir}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: WorkloadPriorityClass
metadata: {name: p10}
value: 10
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: WorkloadPriorityClass
metadata: {name: p20}
value: 20
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: WorkloadPriorityClass
metadata: {name: p30}
value: 30
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: WorkloadPriorityClass
metadata: {name: p50}
value: 50
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: WorkloadPriorityClass
metadata: {name: p60}
value: 60
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: WorkloadPriorityClass
metadata: {name: p90}
value: 90
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: WorkloadPriorityClass
metadata: {name: p100}
value: 100
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: WorkloadPriorityClass
metadata: {name: p110}
value: 110
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: WorkloadPriorityClass
metadata: {name: p120}
value: 120
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: WorkloadPriorityClass
metadata: {name: p130}
value: 130
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: WorkloadPriorityClass
metadata: {name: p150}
value: 150
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: WorkloadPriorityClass
metadata: {name: p190}
value: 190
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: WorkloadPriorityClass
metadata: {name: p200}
value: 200
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: WorkloadPriorityClass
metadata: {name: p280}
value: 280
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: WorkloadPriorityClass
metadata: {name: p290}
value: 290
---
apiVersion: batch/v1
kind: Job
metadata: {name: cedar-0, labels: {kueue.x-k8s.io/queue-name: cedar, kueue.x-k8s.io/priority-class: p290}, annotations: {kubecast/at: 1s}}
spec:
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 3, memory: 2Gi}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: fir-1, labels: {kueue.x-k8s.io/queue-name: fir, kueue.x-k8s.io/priority-class: p150}, annotations: {kubecast/at: 4s}}
spec:
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 1, memory: 2Gi}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: birch-2, labels: {kueue.x-k8s.io/queue-name: birch, kueue.x-k8s.io/priority-class: p100}, annotations: {kubecast/at: 7s}}
spec:
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 4, memory: 1Gi}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: ash-3, labels: {kueue.x-k8s.io/queue-name: ash, kueue.x-k8s.io/priority-class: p50}, annotations: {kubecast/at: 10s}}
spec:
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 1, memory: 1Gi}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: ash-4, labels: {kueue.x-k8s.io/queue-name: ash, kueue.x-k8s.io/priority-class: p90}, annotations: {kubecast/at: 13s}}
spec:
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 2, memory: 3Gi}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: birch-5, labels: {kueue.x-k8s.io/queue-name: birch, kueue.x-k8s.io/priority-class: p130}, annotations: {kubecast/at: 16s}}
spec:
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 1, memory: 3Gi}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: elm-6, labels: {kueue.x-k8s.io/queue-name: elm, kueue.x-k8s.io/priority-class: p200}, annotations: {kubecast/at: 19s}}
spec:
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 2, memory: 2Gi}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: ash-7, labels: {kueue.x-k8s.io/queue-name: ash, kueue.x-k8s.io/priority-class: p60}, annotations: {kubecast/at: 22s}}
spec:
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 1, memory: 3Gi}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: cedar-8, labels: {kueue.x-k8s.io/queue-name: cedar, kueue.x-k8s.io/priority-class: p110}, annotations: {kubecast/at: 25s}}
spec:
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 4, memory: 3Gi}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: birch-9, labels: {kueue.x-k8s.io/queue-name: birch, kueue.x-k8s.io/priority-class: p190}, annotations: {kubecast/at: 28s}}
spec:
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 4, memory: 1Gi}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: birch-10, labels: {kueue.x-k8s.io/queue-name: birch, kueue.x-k8s.io/priority-class: p10}, annotations: {kubecast/at: 36s}}
spec:
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 4, memory: 2Gi}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: elm-11, labels: {kueue.x-k8s.io/queue-name: elm, kueue.x-k8s.io/priority-class: p120}, annotations: {kubecast/at: 39s}}
spec:
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 1, memory: 1Gi}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: elm-12, labels: {kueue.x-k8s.io/queue-name: elm, kueue.x-k8s.io/priority-class: p20}, annotations: {kubecast/at: 42s}}
spec:
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 4, memory: 1Gi}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: elm-13, labels: {kueue.x-k8s.io/queue-name: elm, kueue.x-k8s.io/priority-class: p280}, annotations: {kubecast/at: 45s}}
spec:
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 2, memory: 2Gi}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: birch-14, labels: {kueue.x-k8s.io/queue-name: birch, kueue.x-k8s.io/priority-class: p30}, annotations: {kubecast/at: 48s}}
spec:
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 1, memory: 1Gi}}}]}}
