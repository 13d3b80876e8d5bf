# How long does work wait on a busy day of a 2,000-node GPU cluster, and why?
#
# Three teams share 16,000 GPUs through Kueue. They borrow each other's idle quota, and take their own back.
#   kubecast run gpu-cluster-day.yaml --out results
apiVersion: kubecast/v1
kind: Scenario
metadata: {name: gpu-cluster-day}
spec: {until: 24h}
---
apiVersion: config.kueue.x-k8s.io/v1beta2
kind: Configuration
waitForPodsReady: {timeout: 10m}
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
  count: 2000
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
metadata: {name: training}
spec:
  cohortName: company
  namespaceSelector: {}
  preemption: {reclaimWithinCohort: Any}
  resourceGroups:
    - coveredResources: [nvidia.com/gpu]
      flavors:
        - {name: h100, resources: [{name: nvidia.com/gpu, nominalQuota: 8000}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: main, namespace: training}
spec: {clusterQueue: training}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: {name: training, namespace: training}
spec:
  interval: exponential(70s)
  templates:
    - name: pretrain
      weight: 1
      object:
        apiVersion: batch/v1
        kind: Job
        metadata:
          labels: {kueue.x-k8s.io/queue-name: main}
          annotations: {kubecast/duration: "lognormal(2h, 8h)", kubecast/startup: 2m, kubecast/gang: "true"}
        spec:
          parallelism: "choice(16, 32, 64)"
          completions: "choice(16, 32, 64)"
          template:
            spec:
              restartPolicy: Never
              containers:
                - {name: main, image: pretrain, resources: {limits: {nvidia.com/gpu: 8}}}
    - name: finetune
      weight: 5
      object:
        apiVersion: batch/v1
        kind: Job
        metadata:
          labels: {kueue.x-k8s.io/queue-name: main}
          annotations: {kubecast/duration: "lognormal(90m, 6h)", kubecast/startup: 1m, kubecast/gang: "true"}
        spec:
          parallelism: "choice(1, 2, 4)"
          completions: "choice(1, 2, 4)"
          template:
            spec:
              restartPolicy: Never
              containers:
                - {name: main, image: finetune, resources: {limits: {nvidia.com/gpu: 8}}}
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
        - {name: h100, resources: [{name: nvidia.com/gpu, nominalQuota: 5000}]}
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
  interval: exponential(3s)
  hourlyRate: [0.5, 0.4, 0.4, 0.4, 0.4, 0.5, 0.6, 0.8, 1.1, 1.4, 1.6, 1.6, 1.4, 1.5, 1.6, 1.6, 1.5, 1.3, 1.1, 1, 0.9, 0.8, 0.7, 0.6]
  templates:
    - name: experiment
      weight: 1
      object:
        apiVersion: batch/v1
        kind: Job
        metadata:
          labels: {kueue.x-k8s.io/queue-name: main}
          annotations: {kubecast/duration: "lognormal(30m, 3h)", kubecast/startup: 30s}
        spec:
          template:
            spec:
              restartPolicy: Never
              containers:
                - {name: main, image: experiment, resources: {limits: {nvidia.com/gpu: "choice(1, 2, 4, 8)"}}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: batch}
spec:
  cohortName: company
  namespaceSelector: {}
  preemption: {reclaimWithinCohort: Any}
  resourceGroups:
    - coveredResources: [nvidia.com/gpu]
      flavors:
        - {name: h100, resources: [{name: nvidia.com/gpu, nominalQuota: 3000}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: main, namespace: batch}
spec: {clusterQueue: batch}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: {name: batch, namespace: batch}
spec:
  interval: exponential(2s)
  templates:
    - name: inference
      weight: 1
      object:
        apiVersion: batch/v1
        kind: Job
        metadata:
          labels: {kueue.x-k8s.io/queue-name: main}
          annotations: {kubecast/duration: "exponential(25m)", kubecast/startup: 20s}
        spec:
          parallelism: "choice(1, 2, 8)"
          completions: "choice(1, 2, 8)"
          template:
            spec:
              restartPolicy: Never
              containers:
                - {name: main, image: inference, resources: {limits: {nvidia.com/gpu: 1}}}
