# An admission makes a queue a borrower, and so gives a parked workload somebody to preempt.
# It is tried again only where the admitting queue's cohort has a parent.
apiVersion: kubecast/v1
kind: Scenario
metadata: {name: nested-cohort-retries-on-admission, annotations: {conformance/checkpoints: 12s 28s}}
---
apiVersion: v1
kind: Node
metadata: {name: node-1}
status: {allocatable: {cpu: "64", memory: 64Gi}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: default}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: WorkloadPriorityClass
metadata: {name: middle}
value: 10
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: WorkloadPriorityClass
metadata: {name: high}
value: 20
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Cohort
metadata: {name: nested}
spec: {parentName: org}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Cohort
metadata: {name: flat}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: nested-owner}
spec:
  namespaceSelector: {}
  cohortName: nested
  preemption: {reclaimWithinCohort: LowerPriority}
  resourceGroups:
    - coveredResources: [cpu]
      flavors:
        - {name: default, resources: [{name: cpu, nominalQuota: "4"}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: nested-owner}
spec: {clusterQueue: nested-owner}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: nested-lender}
spec:
  namespaceSelector: {}
  cohortName: nested
  resourceGroups:
    - coveredResources: [cpu]
      flavors:
        - {name: default, resources: [{name: cpu, nominalQuota: "2"}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: nested-lender}
spec: {clusterQueue: nested-lender}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: nested-guest}
spec:
  namespaceSelector: {}
  cohortName: nested
  resourceGroups:
    - coveredResources: [cpu]
      flavors:
        - {name: default, resources: [{name: cpu, nominalQuota: "0"}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: nested-guest}
spec: {clusterQueue: nested-guest}
---
apiVersion: batch/v1
kind: Job
metadata: {name: nested-low, labels: {kueue.x-k8s.io/queue-name: nested-lender}, annotations: {kubecast/at: 0s}}
spec:
  template:
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 1
      containers: [{name: main, image: busybox, resources: {requests: {cpu: "2"}}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: nested-guest, labels: {kueue.x-k8s.io/queue-name: nested-guest, kueue.x-k8s.io/priority-class: high}, annotations: {kubecast/at: 0s}}
spec:
  template:
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 1
      containers: [{name: main, image: busybox, resources: {requests: {cpu: "1"}}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: nested-parked, labels: {kueue.x-k8s.io/queue-name: nested-owner, kueue.x-k8s.io/priority-class: middle}, annotations: {kubecast/at: 6s}}
spec:
  template:
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 1
      containers: [{name: main, image: busybox, resources: {requests: {cpu: "4"}}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: nested-late, labels: {kueue.x-k8s.io/queue-name: nested-lender, kueue.x-k8s.io/priority-class: high}, annotations: {kubecast/at: 15s}}
spec:
  template:
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 1
      containers: [{name: main, image: busybox, resources: {requests: {cpu: "1"}}}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: flat-owner}
spec:
  namespaceSelector: {}
  cohortName: flat
  preemption: {reclaimWithinCohort: LowerPriority}
  resourceGroups:
    - coveredResources: [cpu]
      flavors:
        - {name: default, resources: [{name: cpu, nominalQuota: "4"}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: flat-owner}
spec: {clusterQueue: flat-owner}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: flat-lender}
spec:
  namespaceSelector: {}
  cohortName: flat
  resourceGroups:
    - coveredResources: [cpu]
      flavors:
        - {name: default, resources: [{name: cpu, nominalQuota: "2"}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: flat-lender}
spec: {clusterQueue: flat-lender}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: flat-guest}
spec:
  namespaceSelector: {}
  cohortName: flat
  resourceGroups:
    - coveredResources: [cpu]
      flavors:
        - {name: default, resources: [{name: cpu, nominalQuota: "0"}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: flat-guest}
spec: {clusterQueue: flat-guest}
---
apiVersion: batch/v1
kind: Job
metadata: {name: flat-low, labels: {kueue.x-k8s.io/queue-name: flat-lender}, annotations: {kubecast/at: 0s}}
spec:
  template:
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 1
      containers: [{name: main, image: busybox, resources: {requests: {cpu: "2"}}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: flat-guest, labels: {kueue.x-k8s.io/queue-name: flat-guest, kueue.x-k8s.io/priority-class: high}, annotations: {kubecast/at: 0s}}
spec:
  template:
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 1
      containers: [{name: main, image: busybox, resources: {requests: {cpu: "1"}}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: flat-parked, labels: {kueue.x-k8s.io/queue-name: flat-owner, kueue.x-k8s.io/priority-class: middle}, annotations: {kubecast/at: 6s}}
spec:
  template:
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 1
      containers: [{name: main, image: busybox, resources: {requests: {cpu: "4"}}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: flat-late, labels: {kueue.x-k8s.io/queue-name: flat-lender, kueue.x-k8s.io/priority-class: high}, annotations: {kubecast/at: 15s}}
spec:
  template:
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 1
      containers: [{name: main, image: busybox, resources: {requests: {cpu: "1"}}}]
