# How do three teams fare on 40 shared GPU nodes, and what would change that?
#
# The guides start from this: `research` floods the cluster by day, and `vision` also wants more than its quota.
#   kubecast compare shared-cluster.yaml --variant fair=fair-sharing.yaml
#   kubecast plan shared-cluster.yaml --vary NodePool/gpu.spec.count=20..100 --scale-quota h100 --assert 'wait.p95 < 15m'
apiVersion: kubecast/v1
kind: Scenario
metadata: {name: shared-cluster}
spec: {until: 7d, warmup: 1d}
---
apiVersion: config.kueue.x-k8s.io/v1beta2
kind: Configuration
integrations: {frameworks: [batch/job]}
---
apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
profiles:
  - pluginConfig:
      - name: NodeResourcesFit
        args:
          scoringStrategy: {type: MostAllocated, resources: [{name: nvidia.com/gpu, weight: 1}]}
---
apiVersion: kubecast/v1
kind: NodePool
metadata: {name: gpu}
spec:
  count: 40
  hourlyCost: 24
  template:
    status: {allocatable: {cpu: 96, memory: 1Ti, nvidia.com/gpu: 8}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: h100}
spec: {nodeLabels: {kubecast/pool: gpu}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: research}
spec:
  cohortName: company
  namespaceSelector: {}
  preemption: {reclaimWithinCohort: Any}
  resourceGroups:
    - coveredResources: [nvidia.com/gpu]
      flavors:
        - {name: h100, resources: [{name: nvidia.com/gpu, nominalQuota: 96}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: main, namespace: research}
spec: {clusterQueue: research}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: {name: research, namespace: research}
spec:
  interval: exponential(65s)
  hourlyRate: [0.5, 0.4, 0.4, 0.4, 0.4, 0.5, 0.6, 0.8, 1.1, 1.4, 1.6, 1.6, 1.4, 1.5, 1.6, 1.6, 1.5, 1.3, 1.1, 1, 0.9, 0.8, 0.7, 0.6]
  templates:
    - name: experiment
      weight: 1
      object:
        apiVersion: batch/v1
        kind: Job
        metadata:
          labels: {kueue.x-k8s.io/queue-name: main}
          annotations: {kubecast/duration: "exponential(70m)", kubecast/startup: 30s}
        spec:
          template:
            spec:
              restartPolicy: Never
              containers:
                - {name: main, image: experiment, resources: {limits: {nvidia.com/gpu: "choice(1, 2, 4)"}}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: vision}
spec:
  cohortName: company
  namespaceSelector: {}
  preemption: {reclaimWithinCohort: Any}
  resourceGroups:
    - coveredResources: [nvidia.com/gpu]
      flavors:
        - {name: h100, resources: [{name: nvidia.com/gpu, nominalQuota: 48}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: main, namespace: vision}
spec: {clusterQueue: vision}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: {name: vision, namespace: vision}
spec:
  interval: exponential(2m)
  hourlyRate: [0.5, 0.4, 0.4, 0.4, 0.4, 0.5, 0.6, 0.8, 1.1, 1.4, 1.6, 1.6, 1.4, 1.5, 1.6, 1.6, 1.5, 1.3, 1.1, 1, 0.9, 0.8, 0.7, 0.6]
  templates:
    - name: finetune
      weight: 1
      object:
        apiVersion: batch/v1
        kind: Job
        metadata:
          labels: {kueue.x-k8s.io/queue-name: main}
          annotations: {kubecast/duration: "exponential(50m)", kubecast/startup: 30s}
        spec:
          template:
            spec:
              restartPolicy: Never
              containers:
                - {name: main, image: finetune, resources: {limits: {nvidia.com/gpu: "choice(1, 2, 4)"}}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: platform}
spec:
  cohortName: company
  namespaceSelector: {}
  preemption: {reclaimWithinCohort: Any}
  resourceGroups:
    - coveredResources: [nvidia.com/gpu]
      flavors:
        - {name: h100, resources: [{name: nvidia.com/gpu, nominalQuota: 176}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: main, namespace: platform}
spec: {clusterQueue: platform}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: {name: platform, namespace: platform}
spec:
  interval: exponential(100s)
  templates:
    - name: evaluation
      weight: 1
      object:
        apiVersion: batch/v1
        kind: Job
        metadata:
          labels: {kueue.x-k8s.io/queue-name: main}
          annotations: {kubecast/duration: "exponential(40m)", kubecast/startup: 30s}
        spec:
          template:
            spec:
              restartPolicy: Never
              containers:
                - {name: main, image: evaluation, resources: {limits: {nvidia.com/gpu: 2}}}
