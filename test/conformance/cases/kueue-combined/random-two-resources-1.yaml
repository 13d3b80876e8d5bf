# Generated: 15 jobs of distinct priorities that ask for cpu and memory, in 5 ClusterQueues of a cohort tree,
# with random limits and policies.
apiVersion: kubecast/v1
kind: Scenario
metadata: {name: random-two-resources-1, annotations: {conformance/checkpoints: 33s 54s}}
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
spec: {parentName: all}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Cohort
metadata: {name: west}
spec: {parentName: all}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Cohort
metadata: {name: dock}
spec: {parentName: west}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: ash}
spec:
  namespaceSelector: {}
  cohortName: east
  preemption: {withinClusterQueue: Never, reclaimWithinCohort: Never}
  queueingStrategy: BestEffortFIFO
  flavorFungibility: {whenCanBorrow: MayStopSearch, whenCanPreempt: TryNextFlavor}
  resourceGroups:
    - {coveredResources: [cpu, memory], flavors: [{name: reserved, resources: [{name: cpu, nominalQuota: "2", lendingLimit: "1"}, {name: memory, nominalQuota: 3Gi, borrowingLimit: 1Gi}]}, {name: spot, resources: [{name: cpu, nominalQuota: "3"}, {name: memory, nominalQuota: 0Gi}]}]}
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
  preemption: {withinClusterQueue: Never, reclaimWithinCohort: Never}
  queueingStrategy: BestEffortFIFO
  flavorFungibility: {whenCanBorrow: TryNextFlavor, whenCanPreempt: TryNextFlavor}
  resourceGroups:
    - {coveredResources: [cpu, memory], flavors: [{name: reserved, resources: [{name: cpu, nominalQuota: "0", borrowingLimit: "4"}, {name: memory, nominalQuota: 1Gi}]}, {name: spot, resources: [{name: cpu, nominalQuota: "4"}, {name: memory, nominalQuota: 3Gi}]}]}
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
  queueingStrategy: StrictFIFO
  flavorFungibility: {whenCanBorrow: TryNextFlavor, whenCanPreempt: MayStopSearch}
  resourceGroups:
    - {coveredResources: [cpu, memory], flavors: [{name: reserved, resources: [{name: cpu, nominalQuota: "4", borrowingLimit: "3"}, {name: memory, nominalQuota: 0Gi}]}, {name: spot, resources: [{name: cpu, nominalQuota: "4"}, {name: memory, nominalQuota: 1Gi}]}]}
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
  preemption: {withinClusterQueue: LowerPriority, reclaimWithinCohort: Any}
  queueingStrategy: BestEffortFIFO
  flavorFungibility: {whenCanBorrow: TryNextFlavor, whenCanPreempt: MayStopSearch}
  resourceGroups:
    - {coveredResources: [cpu, memory], flavors: [{name: reserved, resources: [{name: cpu, nominalQuota: "3", borrowingLimit: "5"}, {name: memory, nominalQuota: 2Gi, lendingLimit: 2Gi}]}, {name: spot, resources: [{name: cpu, nominalQuota: "1"}, {name: memory, nominalQuota: 3Gi}]}]}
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
  preemption: {withinClusterQueue: Never, reclaimWithinCohort: Any}
  queueingStrategy: StrictFIFO
  flavorFungibility: {whenCanBorrow: MayStopSearch, whenCanPreempt: MayStopSearch}
  resourceGroups:
    - {coveredResources: [cpu, memory], flavors: [{name: reserved, resources: [{name: cpu, nominalQuota: "1"}, {name: memory, nominalQuota: 1Gi}]}, {name: spot, resources: [{name: cpu, nominalQuota: "4"}, {name: memory, nominalQuota: 4Gi}]}]}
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
metadata: {name: p70}
value: 70
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: WorkloadPriorityClass
metadata: {name: p90}
value: 90
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: WorkloadPriorityClass
metadata: {name: p120}
value: 120
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: WorkloadPriorityClass
metadata: {name: p140}
value: 140
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: WorkloadPriorityClass
metadata: {name: p160}
value: 160
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: WorkloadPriorityClass
metadata: {name: p170}
value: 170
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: WorkloadPriorityClass
metadata: {name: p180}
value: 180
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: WorkloadPriorityClass
metadata: {name: p190}
value: 190
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: WorkloadPriorityClass
metadata: {name: p210}
value: 210
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: WorkloadPriorityClass
metadata: {name: p250}
value: 250
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: WorkloadPriorityClass
metadata: {name: p260}
value: 260
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: WorkloadPriorityClass
metadata: {name: p270}
value: 270
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: WorkloadPriorityClass
metadata: {name: p290}
value: 290
---
apiVersion: batch/v1
kind: Job
metadata: {name: fir-0, labels: {kueue.x-k8s.io/queue-name: fir, kueue.x-k8s.io/priority-class: p140}, annotations: {kubecast/at: 1s}}
spec:
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 3, memory: 2Gi}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: fir-1, labels: {kueue.x-k8s.io/queue-name: fir, kueue.x-k8s.io/priority-class: p20}, annotations: {kubecast/at: 4s}}
spec:
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 1, memory: 1Gi}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: birch-2, labels: {kueue.x-k8s.io/queue-name: birch, kueue.x-k8s.io/priority-class: p160}, annotations: {kubecast/at: 7s}}
spec:
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 2, memory: 1Gi}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: fir-3, labels: {kueue.x-k8s.io/queue-name: fir, kueue.x-k8s.io/priority-class: p120}, annotations: {kubecast/at: 10s}}
spec:
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 3, memory: 1Gi}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: ash-4, labels: {kueue.x-k8s.io/queue-name: ash, kueue.x-k8s.io/priority-class: p190}, annotations: {kubecast/at: 13s}}
spec:
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 1, memory: 1Gi}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: elm-5, labels: {kueue.x-k8s.io/queue-name: elm, kueue.x-k8s.io/priority-class: p180}, annotations: {kubecast/at: 16s}}
spec:
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 1, memory: 2Gi}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: birch-6, labels: {kueue.x-k8s.io/queue-name: birch, kueue.x-k8s.io/priority-class: p70}, annotations: {kubecast/at: 19s}}
spec:
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 3, memory: 1Gi}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: fir-7, labels: {kueue.x-k8s.io/queue-name: fir, kueue.x-k8s.io/priority-class: p170}, annotations: {kubecast/at: 22s}}
spec:
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 2, memory: 2Gi}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: cedar-8, labels: {kueue.x-k8s.io/queue-name: cedar, kueue.x-k8s.io/priority-class: p290}, annotations: {kubecast/at: 25s}}
spec:
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 1, memory: 1Gi}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: birch-9, labels: {kueue.x-k8s.io/queue-name: birch, kueue.x-k8s.io/priority-class: p270}, annotations: {kubecast/at: 28s}}
spec:
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 3, memory: 3Gi}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: birch-10, labels: {kueue.x-k8s.io/queue-name: birch, kueue.x-k8s.io/priority-class: p260}, annotations: {kubecast/at: 36s}}
spec:
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 3, memory: 3Gi}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: cedar-11, labels: {kueue.x-k8s.io/queue-name: cedar, kueue.x-k8s.io/priority-class: p210}, annotations: {kubecast/at: 39s}}
spec:
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 4, memory: 3Gi}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: cedar-12, labels: {kueue.x-k8s.io/queue-name: cedar, kueue.x-k8s.io/priority-class: p250}, annotations: {kubecast/at: 42s}}
spec:
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 4, memory: 2Gi}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: ash-13, labels: {kueue.x-k8s.io/queue-name: ash, kueue.x-k8s.io/priority-class: p10}, annotations: {kubecast/at: 45s}}
spec:
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 1, memory: 2Gi}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: elm-14, labels: {kueue.x-k8s.io/queue-name: elm, kueue.x-k8s.io/priority-class: p90}, annotations: {kubecast/at: 48s}}
spec:
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 3, memory: 2Gi}}}]}}
