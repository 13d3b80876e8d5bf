# Freed quota goes to the queue whose first workload that fits is nearest its front: each one that does not fit costs its
# queue a cycle. So "late" wins although "early" is older. A victim returns to its old place in line.
apiVersion: kubecast/v1
kind: Scenario
metadata: {name: misfits-cost-a-turn, annotations: {conformance/checkpoints: 15s 23s}}
spec:
  timeline:
    - at: 18s
      kubectl: delete job holder urgent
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
metadata: {name: lender}
spec:
  namespaceSelector: {}
  cohortName: all
  resourceGroups:
    - {coveredResources: [cpu], flavors: [{name: default, resources: [{name: cpu, nominalQuota: 2}]}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: lender}
spec: {clusterQueue: lender}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: crowded}
spec:
  namespaceSelector: {}
  cohortName: all
  resourceGroups:
    - {coveredResources: [cpu], flavors: [{name: default, resources: [{name: cpu, nominalQuota: 0}]}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: crowded}
spec: {clusterQueue: crowded}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: short}
spec:
  namespaceSelector: {}
  cohortName: all
  resourceGroups:
    - {coveredResources: [cpu], flavors: [{name: default, resources: [{name: cpu, nominalQuota: 0}]}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: short}
spec: {clusterQueue: short}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: own}
spec:
  namespaceSelector: {}
  preemption: {withinClusterQueue: LowerPriority}
  resourceGroups:
    - {coveredResources: [cpu], flavors: [{name: default, resources: [{name: cpu, nominalQuota: 2}]}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: own}
spec: {clusterQueue: own}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: WorkloadPriorityClass
metadata: {name: p10}
value: 10
---
apiVersion: batch/v1
kind: Job
metadata: {name: holder, labels: {kueue.x-k8s.io/queue-name: lender}}
spec:
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 2}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: huge-1, labels: {kueue.x-k8s.io/queue-name: crowded}, annotations: {kubecast/at: 2s}}
spec:
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 5}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: huge-2, labels: {kueue.x-k8s.io/queue-name: crowded}, annotations: {kubecast/at: 4s}}
spec:
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 5}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: early, labels: {kueue.x-k8s.io/queue-name: crowded}, annotations: {kubecast/at: 6s}}
spec:
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 2}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: late, labels: {kueue.x-k8s.io/queue-name: short}, annotations: {kubecast/at: 9s}}
spec:
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 2}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: victim, labels: {kueue.x-k8s.io/queue-name: own}}
spec:
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 2}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: behind, labels: {kueue.x-k8s.io/queue-name: own}, annotations: {kubecast/at: 4s}}
spec:
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 2}}}]}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: urgent, labels: {kueue.x-k8s.io/queue-name: own, kueue.x-k8s.io/priority-class: p10}, annotations: {kubecast/at: 8s}}
spec:
  template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 2}}}]}}
