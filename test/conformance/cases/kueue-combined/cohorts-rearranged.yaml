# A queue that joins a cohort borrows at once, and one that leaves keeps what it borrowed. A cohort given a parent reaches
# its cousins. A deleted flavor stays usable while a queue names it.
apiVersion: kubecast/v1
kind: Scenario
metadata: {name: cohorts-rearranged, annotations: {conformance/checkpoints: 8s 17s 25s}}
spec:
  timeline:
    - at: 11s
      kubectl: patch clusterqueue joins --type=merge -p '{"spec":{"cohortName":"first"}}'
    - at: 11s
      kubectl: patch clusterqueue leaves --type=merge -p '{"spec":{"cohortName":"third"}}'
    - at: 12s
      kubectl: delete resourceflavor doomed --wait=false
    - at: 12s
      kubectl: patch cohort left --type=merge -p '{"spec":{"parentName":"top"}}'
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
metadata: {name: doomed}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: joins}
spec:
  namespaceSelector: {}
  resourceGroups:
    - {coveredResources: [cpu], flavors: [{name: default, resources: [{name: cpu, nominalQuota: 1}]}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: joins}
spec: {clusterQueue: joins}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: pool}
spec:
  namespaceSelector: {}
  cohortName: first
  resourceGroups:
    - {coveredResources: [cpu], flavors: [{name: default, resources: [{name: cpu, nominalQuota: 4}]}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: pool}
spec: {clusterQueue: pool}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: leaves}
spec:
  namespaceSelector: {}
  cohortName: second
  resourceGroups:
    - {coveredResources: [cpu], flavors: [{name: default, resources: [{name: cpu, nominalQuota: 1}]}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: leaves}
spec: {clusterQueue: leaves}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: owner}
spec:
  namespaceSelector: {}
  cohortName: second
  resourceGroups:
    - {coveredResources: [cpu], flavors: [{name: default, resources: [{name: cpu, nominalQuota: 3}]}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: owner}
spec: {clusterQueue: owner}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Cohort
metadata: {name: left}
spec: {}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Cohort
metadata: {name: right}
spec: {parentName: top}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: poor}
spec:
  namespaceSelector: {}
  cohortName: left
  resourceGroups:
    - {coveredResources: [cpu], flavors: [{name: default, resources: [{name: cpu, nominalQuota: 0}]}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: poor}
spec: {clusterQueue: poor}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: rich}
spec:
  namespaceSelector: {}
  cohortName: right
  resourceGroups:
    - {coveredResources: [cpu], flavors: [{name: default, resources: [{name: cpu, nominalQuota: 3}]}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: rich}
spec: {clusterQueue: rich}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: uses-doomed}
spec:
  namespaceSelector: {}
  resourceGroups:
    - {coveredResources: [cpu], flavors: [{name: doomed, resources: [{name: cpu, nominalQuota: 2}]}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: uses-doomed}
spec: {clusterQueue: uses-doomed}
---
apiVersion: batch/v1
kind: Job
metadata: {name: needs-cohort, labels: {kueue.x-k8s.io/queue-name: joins}}
spec:
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 3}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: borrower, labels: {kueue.x-k8s.io/queue-name: leaves}}
spec:
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 4}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: blocked-owner, labels: {kueue.x-k8s.io/queue-name: owner}, annotations: {kubecast/at: 3s}}
spec:
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 3}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: needs-cousin, labels: {kueue.x-k8s.io/queue-name: poor}}
spec:
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 2}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: after-leaving, labels: {kueue.x-k8s.io/queue-name: leaves}, annotations: {kubecast/at: 20s}}
spec:
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 1}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: on-doomed, labels: {kueue.x-k8s.io/queue-name: uses-doomed}, annotations: {kubecast/at: 20s}}
spec:
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 1}}}]}}
