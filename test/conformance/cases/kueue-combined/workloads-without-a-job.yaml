# Workloads submitted directly have no controller. A preempted one keeps its quota, a deactivated one frees it at once,
# and a pending one moves up when its priority is raised.
apiVersion: kubecast/v1
kind: Scenario
metadata: {name: workloads-without-a-job, annotations: {conformance/checkpoints: 10s 18s 26s}}
spec:
  timeline:
    - at: 13s
      kubectl: patch workload asleep --type=merge -p '{"spec":{"active":true}}'
    - at: 13s
      kubectl: patch workload paused --type=merge -p '{"spec":{"active":false}}'
    - at: 13s
      kubectl: patch workload raised --type=merge -p '{"spec":{"priority":5}}'
    - at: 21s
      kubectl: delete workload victim holder --wait=false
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
metadata: {name: preempts}
spec:
  namespaceSelector: {}
  preemption: {withinClusterQueue: LowerPriority}
  resourceGroups:
    - {coveredResources: [cpu], flavors: [{name: default, resources: [{name: cpu, nominalQuota: 2}]}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: preempts}
spec: {clusterQueue: preempts}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: pauses}
spec:
  namespaceSelector: {}
  resourceGroups:
    - {coveredResources: [cpu], flavors: [{name: default, resources: [{name: cpu, nominalQuota: 2}]}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: pauses}
spec: {clusterQueue: pauses}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: reorders}
spec:
  namespaceSelector: {}
  resourceGroups:
    - {coveredResources: [cpu], flavors: [{name: default, resources: [{name: cpu, nominalQuota: 2}]}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: reorders}
spec: {clusterQueue: reorders}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: dormant}
spec:
  namespaceSelector: {}
  resourceGroups:
    - {coveredResources: [cpu], flavors: [{name: default, resources: [{name: cpu, nominalQuota: 2}]}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: dormant}
spec: {clusterQueue: dormant}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Workload
metadata: {name: victim}
spec:
  queueName: preempts
  podSets:
    - {name: main, count: 1, template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 2}}}]}}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Workload
metadata: {name: urgent, annotations: {kubecast/at: 4s}}
spec:
  queueName: preempts
  priority: 10
  podSets:
    - {name: main, count: 1, template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 2}}}]}}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Workload
metadata: {name: paused}
spec:
  queueName: pauses
  podSets:
    - {name: main, count: 1, template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 2}}}]}}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Workload
metadata: {name: next, annotations: {kubecast/at: 4s}}
spec:
  queueName: pauses
  podSets:
    - {name: main, count: 1, template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 2}}}]}}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Workload
metadata: {name: holder}
spec:
  queueName: reorders
  podSets:
    - {name: main, count: 1, template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 2}}}]}}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Workload
metadata: {name: older, annotations: {kubecast/at: 3s}}
spec:
  queueName: reorders
  podSets:
    - {name: main, count: 1, template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 2}}}]}}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Workload
metadata: {name: raised, annotations: {kubecast/at: 6s}}
spec:
  queueName: reorders
  podSets:
    - {name: main, count: 1, template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 2}}}]}}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: Workload
metadata: {name: asleep}
spec:
  queueName: dormant
  active: false
  podSets:
    - {name: main, count: 1, template: {spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox, resources: {requests: {cpu: 1}}}]}}}
