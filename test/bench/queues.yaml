# 240,000 Jobs in 40 Kueue queues on 2,000 GPU nodes at 85% load: borrowing, preemption, and backoff when fragments stall a gang.
apiVersion: kubecast/v1
kind: Scenario
metadata: { name: queues }
spec:
  controlPlane: instant
---
apiVersion: config.kueue.x-k8s.io/v1beta2
kind: Configuration
waitForPodsReady:
  timeout: 5m
  requeuingStrategy: { backoffLimitCount: 8, backoffBaseSeconds: 60, backoffMaxSeconds: 3600 }
---
apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
profiles:
  - pluginConfig:
      - name: NodeResourcesFit
        args:
          {
            scoringStrategy:
              { type: MostAllocated, resources: [{ name: cpu, weight: 1 }, { name: nvidia.com/gpu, weight: 5 }] },
          }
---
apiVersion: kubecast/v1
kind: NodePool
metadata: { name: gpu }
spec:
  count: 2000
  topology:
    - { label: example.com/block, size: 128 }
    - { label: example.com/rack, size: 16 }
  template:
    status: { allocatable: { cpu: 96, memory: 1Ti, nvidia.com/gpu: 8 } }
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: { name: gpu }
spec: { nodeLabels: { kubecast/pool: gpu } }
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: WorkloadPriorityClass
metadata: { name: high }
value: 100
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-0 }
spec:
  cohortName: group-0
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 4800 }, { name: nvidia.com/gpu, nominalQuota: 400 }] }]
---
{
  apiVersion: kueue.x-k8s.io/v1beta2,
  kind: LocalQueue,
  metadata: { name: main, namespace: team-0 },
  spec: { clusterQueue: team-0 },
}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: { name: jobs, namespace: team-0 }
spec:
  interval: exponential(131.3s)
  count: 4000
  templates:
    - name: small
      weight: 8
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main } }
        spec:
          parallelism: 1
          completions: 1
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [
                  {
                    name: main,
                    image: work,
                    resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: "choice(1, 2, 4)" } },
                  },
                ]
    - name: gang
      weight: 2
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/priority-class: high } }
        spec:
          parallelism: 4
          completions: 4
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-1 }
spec:
  cohortName: group-1
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 4800 }, { name: nvidia.com/gpu, nominalQuota: 400 }] }]
---
{
  apiVersion: kueue.x-k8s.io/v1beta2,
  kind: LocalQueue,
  metadata: { name: main, namespace: team-1 },
  spec: { clusterQueue: team-1 },
}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: { name: jobs, namespace: team-1 }
spec:
  interval: exponential(131.3s)
  count: 4000
  templates:
    - name: small
      weight: 8
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main } }
        spec:
          parallelism: 1
          completions: 1
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [
                  {
                    name: main,
                    image: work,
                    resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: "choice(1, 2, 4)" } },
                  },
                ]
    - name: gang
      weight: 2
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/priority-class: high } }
        spec:
          parallelism: 4
          completions: 4
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-2 }
spec:
  cohortName: group-2
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 4800 }, { name: nvidia.com/gpu, nominalQuota: 400 }] }]
---
{
  apiVersion: kueue.x-k8s.io/v1beta2,
  kind: LocalQueue,
  metadata: { name: main, namespace: team-2 },
  spec: { clusterQueue: team-2 },
}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: { name: jobs, namespace: team-2 }
spec:
  interval: exponential(131.3s)
  count: 4000
  templates:
    - name: small
      weight: 8
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main } }
        spec:
          parallelism: 1
          completions: 1
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [
                  {
                    name: main,
                    image: work,
                    resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: "choice(1, 2, 4)" } },
                  },
                ]
    - name: gang
      weight: 2
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/priority-class: high } }
        spec:
          parallelism: 4
          completions: 4
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-3 }
spec:
  cohortName: group-3
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 4800 }, { name: nvidia.com/gpu, nominalQuota: 400 }] }]
---
{
  apiVersion: kueue.x-k8s.io/v1beta2,
  kind: LocalQueue,
  metadata: { name: main, namespace: team-3 },
  spec: { clusterQueue: team-3 },
}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: { name: jobs, namespace: team-3 }
spec:
  interval: exponential(131.3s)
  count: 4000
  templates:
    - name: small
      weight: 8
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main } }
        spec:
          parallelism: 1
          completions: 1
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [
                  {
                    name: main,
                    image: work,
                    resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: "choice(1, 2, 4)" } },
                  },
                ]
    - name: gang
      weight: 2
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/priority-class: high } }
        spec:
          parallelism: 4
          completions: 4
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-4 }
spec:
  cohortName: group-0
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 4800 }, { name: nvidia.com/gpu, nominalQuota: 400 }] }]
---
{
  apiVersion: kueue.x-k8s.io/v1beta2,
  kind: LocalQueue,
  metadata: { name: main, namespace: team-4 },
  spec: { clusterQueue: team-4 },
}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: { name: jobs, namespace: team-4 }
spec:
  interval: exponential(65.6s)
  count: 8000
  templates:
    - name: small
      weight: 8
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main } }
        spec:
          parallelism: 1
          completions: 1
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [
                  {
                    name: main,
                    image: work,
                    resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: "choice(1, 2, 4)" } },
                  },
                ]
    - name: gang
      weight: 2
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/priority-class: high } }
        spec:
          parallelism: 4
          completions: 4
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-5 }
spec:
  cohortName: group-1
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 4800 }, { name: nvidia.com/gpu, nominalQuota: 400 }] }]
---
{
  apiVersion: kueue.x-k8s.io/v1beta2,
  kind: LocalQueue,
  metadata: { name: main, namespace: team-5 },
  spec: { clusterQueue: team-5 },
}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: { name: jobs, namespace: team-5 }
spec:
  interval: exponential(65.6s)
  count: 8000
  templates:
    - name: small
      weight: 8
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main } }
        spec:
          parallelism: 1
          completions: 1
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [
                  {
                    name: main,
                    image: work,
                    resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: "choice(1, 2, 4)" } },
                  },
                ]
    - name: gang
      weight: 2
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/priority-class: high } }
        spec:
          parallelism: 4
          completions: 4
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-6 }
spec:
  cohortName: group-2
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 4800 }, { name: nvidia.com/gpu, nominalQuota: 400 }] }]
---
{
  apiVersion: kueue.x-k8s.io/v1beta2,
  kind: LocalQueue,
  metadata: { name: main, namespace: team-6 },
  spec: { clusterQueue: team-6 },
}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: { name: jobs, namespace: team-6 }
spec:
  interval: exponential(65.6s)
  count: 8000
  templates:
    - name: small
      weight: 8
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main } }
        spec:
          parallelism: 1
          completions: 1
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [
                  {
                    name: main,
                    image: work,
                    resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: "choice(1, 2, 4)" } },
                  },
                ]
    - name: gang
      weight: 2
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/priority-class: high } }
        spec:
          parallelism: 4
          completions: 4
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-7 }
spec:
  cohortName: group-3
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 4800 }, { name: nvidia.com/gpu, nominalQuota: 400 }] }]
---
{
  apiVersion: kueue.x-k8s.io/v1beta2,
  kind: LocalQueue,
  metadata: { name: main, namespace: team-7 },
  spec: { clusterQueue: team-7 },
}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: { name: jobs, namespace: team-7 }
spec:
  interval: exponential(65.6s)
  count: 8000
  templates:
    - name: small
      weight: 8
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main } }
        spec:
          parallelism: 1
          completions: 1
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [
                  {
                    name: main,
                    image: work,
                    resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: "choice(1, 2, 4)" } },
                  },
                ]
    - name: gang
      weight: 2
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/priority-class: high } }
        spec:
          parallelism: 4
          completions: 4
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-8 }
spec:
  cohortName: group-0
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 4800 }, { name: nvidia.com/gpu, nominalQuota: 400 }] }]
---
{
  apiVersion: kueue.x-k8s.io/v1beta2,
  kind: LocalQueue,
  metadata: { name: main, namespace: team-8 },
  spec: { clusterQueue: team-8 },
}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: { name: jobs, namespace: team-8 }
spec:
  interval: exponential(131.3s)
  count: 4000
  templates:
    - name: small
      weight: 8
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main } }
        spec:
          parallelism: 1
          completions: 1
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [
                  {
                    name: main,
                    image: work,
                    resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: "choice(1, 2, 4)" } },
                  },
                ]
    - name: gang
      weight: 2
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/priority-class: high } }
        spec:
          parallelism: 4
          completions: 4
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-9 }
spec:
  cohortName: group-1
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 4800 }, { name: nvidia.com/gpu, nominalQuota: 400 }] }]
---
{
  apiVersion: kueue.x-k8s.io/v1beta2,
  kind: LocalQueue,
  metadata: { name: main, namespace: team-9 },
  spec: { clusterQueue: team-9 },
}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: { name: jobs, namespace: team-9 }
spec:
  interval: exponential(131.3s)
  count: 4000
  templates:
    - name: small
      weight: 8
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main } }
        spec:
          parallelism: 1
          completions: 1
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [
                  {
                    name: main,
                    image: work,
                    resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: "choice(1, 2, 4)" } },
                  },
                ]
    - name: gang
      weight: 2
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/priority-class: high } }
        spec:
          parallelism: 4
          completions: 4
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-10 }
spec:
  cohortName: group-2
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 4800 }, { name: nvidia.com/gpu, nominalQuota: 400 }] }]
---
{
  apiVersion: kueue.x-k8s.io/v1beta2,
  kind: LocalQueue,
  metadata: { name: main, namespace: team-10 },
  spec: { clusterQueue: team-10 },
}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: { name: jobs, namespace: team-10 }
spec:
  interval: exponential(131.3s)
  count: 4000
  templates:
    - name: small
      weight: 8
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main } }
        spec:
          parallelism: 1
          completions: 1
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [
                  {
                    name: main,
                    image: work,
                    resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: "choice(1, 2, 4)" } },
                  },
                ]
    - name: gang
      weight: 2
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/priority-class: high } }
        spec:
          parallelism: 4
          completions: 4
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-11 }
spec:
  cohortName: group-3
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 4800 }, { name: nvidia.com/gpu, nominalQuota: 400 }] }]
---
{
  apiVersion: kueue.x-k8s.io/v1beta2,
  kind: LocalQueue,
  metadata: { name: main, namespace: team-11 },
  spec: { clusterQueue: team-11 },
}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: { name: jobs, namespace: team-11 }
spec:
  interval: exponential(131.3s)
  count: 4000
  templates:
    - name: small
      weight: 8
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main } }
        spec:
          parallelism: 1
          completions: 1
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [
                  {
                    name: main,
                    image: work,
                    resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: "choice(1, 2, 4)" } },
                  },
                ]
    - name: gang
      weight: 2
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/priority-class: high } }
        spec:
          parallelism: 4
          completions: 4
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-12 }
spec:
  cohortName: group-0
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 4800 }, { name: nvidia.com/gpu, nominalQuota: 400 }] }]
---
{
  apiVersion: kueue.x-k8s.io/v1beta2,
  kind: LocalQueue,
  metadata: { name: main, namespace: team-12 },
  spec: { clusterQueue: team-12 },
}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: { name: jobs, namespace: team-12 }
spec:
  interval: exponential(65.6s)
  count: 8000
  templates:
    - name: small
      weight: 8
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main } }
        spec:
          parallelism: 1
          completions: 1
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [
                  {
                    name: main,
                    image: work,
                    resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: "choice(1, 2, 4)" } },
                  },
                ]
    - name: gang
      weight: 2
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/priority-class: high } }
        spec:
          parallelism: 4
          completions: 4
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-13 }
spec:
  cohortName: group-1
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 4800 }, { name: nvidia.com/gpu, nominalQuota: 400 }] }]
---
{
  apiVersion: kueue.x-k8s.io/v1beta2,
  kind: LocalQueue,
  metadata: { name: main, namespace: team-13 },
  spec: { clusterQueue: team-13 },
}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: { name: jobs, namespace: team-13 }
spec:
  interval: exponential(65.6s)
  count: 8000
  templates:
    - name: small
      weight: 8
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main } }
        spec:
          parallelism: 1
          completions: 1
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [
                  {
                    name: main,
                    image: work,
                    resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: "choice(1, 2, 4)" } },
                  },
                ]
    - name: gang
      weight: 2
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/priority-class: high } }
        spec:
          parallelism: 4
          completions: 4
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-14 }
spec:
  cohortName: group-2
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 4800 }, { name: nvidia.com/gpu, nominalQuota: 400 }] }]
---
{
  apiVersion: kueue.x-k8s.io/v1beta2,
  kind: LocalQueue,
  metadata: { name: main, namespace: team-14 },
  spec: { clusterQueue: team-14 },
}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: { name: jobs, namespace: team-14 }
spec:
  interval: exponential(65.6s)
  count: 8000
  templates:
    - name: small
      weight: 8
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main } }
        spec:
          parallelism: 1
          completions: 1
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [
                  {
                    name: main,
                    image: work,
                    resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: "choice(1, 2, 4)" } },
                  },
                ]
    - name: gang
      weight: 2
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/priority-class: high } }
        spec:
          parallelism: 4
          completions: 4
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-15 }
spec:
  cohortName: group-3
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 4800 }, { name: nvidia.com/gpu, nominalQuota: 400 }] }]
---
{
  apiVersion: kueue.x-k8s.io/v1beta2,
  kind: LocalQueue,
  metadata: { name: main, namespace: team-15 },
  spec: { clusterQueue: team-15 },
}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: { name: jobs, namespace: team-15 }
spec:
  interval: exponential(65.6s)
  count: 8000
  templates:
    - name: small
      weight: 8
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main } }
        spec:
          parallelism: 1
          completions: 1
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [
                  {
                    name: main,
                    image: work,
                    resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: "choice(1, 2, 4)" } },
                  },
                ]
    - name: gang
      weight: 2
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/priority-class: high } }
        spec:
          parallelism: 4
          completions: 4
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-16 }
spec:
  cohortName: group-0
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 4800 }, { name: nvidia.com/gpu, nominalQuota: 400 }] }]
---
{
  apiVersion: kueue.x-k8s.io/v1beta2,
  kind: LocalQueue,
  metadata: { name: main, namespace: team-16 },
  spec: { clusterQueue: team-16 },
}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: { name: jobs, namespace: team-16 }
spec:
  interval: exponential(131.3s)
  count: 4000
  templates:
    - name: small
      weight: 8
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main } }
        spec:
          parallelism: 1
          completions: 1
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [
                  {
                    name: main,
                    image: work,
                    resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: "choice(1, 2, 4)" } },
                  },
                ]
    - name: gang
      weight: 2
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/priority-class: high } }
        spec:
          parallelism: 4
          completions: 4
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-17 }
spec:
  cohortName: group-1
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 4800 }, { name: nvidia.com/gpu, nominalQuota: 400 }] }]
---
{
  apiVersion: kueue.x-k8s.io/v1beta2,
  kind: LocalQueue,
  metadata: { name: main, namespace: team-17 },
  spec: { clusterQueue: team-17 },
}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: { name: jobs, namespace: team-17 }
spec:
  interval: exponential(131.3s)
  count: 4000
  templates:
    - name: small
      weight: 8
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main } }
        spec:
          parallelism: 1
          completions: 1
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [
                  {
                    name: main,
                    image: work,
                    resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: "choice(1, 2, 4)" } },
                  },
                ]
    - name: gang
      weight: 2
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/priority-class: high } }
        spec:
          parallelism: 4
          completions: 4
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-18 }
spec:
  cohortName: group-2
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 4800 }, { name: nvidia.com/gpu, nominalQuota: 400 }] }]
---
{
  apiVersion: kueue.x-k8s.io/v1beta2,
  kind: LocalQueue,
  metadata: { name: main, namespace: team-18 },
  spec: { clusterQueue: team-18 },
}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: { name: jobs, namespace: team-18 }
spec:
  interval: exponential(131.3s)
  count: 4000
  templates:
    - name: small
      weight: 8
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main } }
        spec:
          parallelism: 1
          completions: 1
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [
                  {
                    name: main,
                    image: work,
                    resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: "choice(1, 2, 4)" } },
                  },
                ]
    - name: gang
      weight: 2
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/priority-class: high } }
        spec:
          parallelism: 4
          completions: 4
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-19 }
spec:
  cohortName: group-3
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 4800 }, { name: nvidia.com/gpu, nominalQuota: 400 }] }]
---
{
  apiVersion: kueue.x-k8s.io/v1beta2,
  kind: LocalQueue,
  metadata: { name: main, namespace: team-19 },
  spec: { clusterQueue: team-19 },
}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: { name: jobs, namespace: team-19 }
spec:
  interval: exponential(131.3s)
  count: 4000
  templates:
    - name: small
      weight: 8
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main } }
        spec:
          parallelism: 1
          completions: 1
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [
                  {
                    name: main,
                    image: work,
                    resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: "choice(1, 2, 4)" } },
                  },
                ]
    - name: gang
      weight: 2
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/priority-class: high } }
        spec:
          parallelism: 4
          completions: 4
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-20 }
spec:
  cohortName: group-0
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 4800 }, { name: nvidia.com/gpu, nominalQuota: 400 }] }]
---
{
  apiVersion: kueue.x-k8s.io/v1beta2,
  kind: LocalQueue,
  metadata: { name: main, namespace: team-20 },
  spec: { clusterQueue: team-20 },
}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: { name: jobs, namespace: team-20 }
spec:
  interval: exponential(65.6s)
  count: 8000
  templates:
    - name: small
      weight: 8
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main } }
        spec:
          parallelism: 1
          completions: 1
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [
                  {
                    name: main,
                    image: work,
                    resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: "choice(1, 2, 4)" } },
                  },
                ]
    - name: gang
      weight: 2
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/priority-class: high } }
        spec:
          parallelism: 4
          completions: 4
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-21 }
spec:
  cohortName: group-1
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 4800 }, { name: nvidia.com/gpu, nominalQuota: 400 }] }]
---
{
  apiVersion: kueue.x-k8s.io/v1beta2,
  kind: LocalQueue,
  metadata: { name: main, namespace: team-21 },
  spec: { clusterQueue: team-21 },
}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: { name: jobs, namespace: team-21 }
spec:
  interval: exponential(65.6s)
  count: 8000
  templates:
    - name: small
      weight: 8
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main } }
        spec:
          parallelism: 1
          completions: 1
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [
                  {
                    name: main,
                    image: work,
                    resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: "choice(1, 2, 4)" } },
                  },
                ]
    - name: gang
      weight: 2
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/priority-class: high } }
        spec:
          parallelism: 4
          completions: 4
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-22 }
spec:
  cohortName: group-2
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 4800 }, { name: nvidia.com/gpu, nominalQuota: 400 }] }]
---
{
  apiVersion: kueue.x-k8s.io/v1beta2,
  kind: LocalQueue,
  metadata: { name: main, namespace: team-22 },
  spec: { clusterQueue: team-22 },
}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: { name: jobs, namespace: team-22 }
spec:
  interval: exponential(65.6s)
  count: 8000
  templates:
    - name: small
      weight: 8
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main } }
        spec:
          parallelism: 1
          completions: 1
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [
                  {
                    name: main,
                    image: work,
                    resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: "choice(1, 2, 4)" } },
                  },
                ]
    - name: gang
      weight: 2
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/priority-class: high } }
        spec:
          parallelism: 4
          completions: 4
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-23 }
spec:
  cohortName: group-3
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 4800 }, { name: nvidia.com/gpu, nominalQuota: 400 }] }]
---
{
  apiVersion: kueue.x-k8s.io/v1beta2,
  kind: LocalQueue,
  metadata: { name: main, namespace: team-23 },
  spec: { clusterQueue: team-23 },
}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: { name: jobs, namespace: team-23 }
spec:
  interval: exponential(65.6s)
  count: 8000
  templates:
    - name: small
      weight: 8
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main } }
        spec:
          parallelism: 1
          completions: 1
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [
                  {
                    name: main,
                    image: work,
                    resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: "choice(1, 2, 4)" } },
                  },
                ]
    - name: gang
      weight: 2
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/priority-class: high } }
        spec:
          parallelism: 4
          completions: 4
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-24 }
spec:
  cohortName: group-0
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 4800 }, { name: nvidia.com/gpu, nominalQuota: 400 }] }]
---
{
  apiVersion: kueue.x-k8s.io/v1beta2,
  kind: LocalQueue,
  metadata: { name: main, namespace: team-24 },
  spec: { clusterQueue: team-24 },
}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: { name: jobs, namespace: team-24 }
spec:
  interval: exponential(131.3s)
  count: 4000
  templates:
    - name: small
      weight: 8
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main } }
        spec:
          parallelism: 1
          completions: 1
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [
                  {
                    name: main,
                    image: work,
                    resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: "choice(1, 2, 4)" } },
                  },
                ]
    - name: gang
      weight: 2
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/priority-class: high } }
        spec:
          parallelism: 4
          completions: 4
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-25 }
spec:
  cohortName: group-1
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 4800 }, { name: nvidia.com/gpu, nominalQuota: 400 }] }]
---
{
  apiVersion: kueue.x-k8s.io/v1beta2,
  kind: LocalQueue,
  metadata: { name: main, namespace: team-25 },
  spec: { clusterQueue: team-25 },
}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: { name: jobs, namespace: team-25 }
spec:
  interval: exponential(131.3s)
  count: 4000
  templates:
    - name: small
      weight: 8
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main } }
        spec:
          parallelism: 1
          completions: 1
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [
                  {
                    name: main,
                    image: work,
                    resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: "choice(1, 2, 4)" } },
                  },
                ]
    - name: gang
      weight: 2
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/priority-class: high } }
        spec:
          parallelism: 4
          completions: 4
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-26 }
spec:
  cohortName: group-2
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 4800 }, { name: nvidia.com/gpu, nominalQuota: 400 }] }]
---
{
  apiVersion: kueue.x-k8s.io/v1beta2,
  kind: LocalQueue,
  metadata: { name: main, namespace: team-26 },
  spec: { clusterQueue: team-26 },
}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: { name: jobs, namespace: team-26 }
spec:
  interval: exponential(131.3s)
  count: 4000
  templates:
    - name: small
      weight: 8
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main } }
        spec:
          parallelism: 1
          completions: 1
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [
                  {
                    name: main,
                    image: work,
                    resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: "choice(1, 2, 4)" } },
                  },
                ]
    - name: gang
      weight: 2
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/priority-class: high } }
        spec:
          parallelism: 4
          completions: 4
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-27 }
spec:
  cohortName: group-3
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 4800 }, { name: nvidia.com/gpu, nominalQuota: 400 }] }]
---
{
  apiVersion: kueue.x-k8s.io/v1beta2,
  kind: LocalQueue,
  metadata: { name: main, namespace: team-27 },
  spec: { clusterQueue: team-27 },
}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: { name: jobs, namespace: team-27 }
spec:
  interval: exponential(131.3s)
  count: 4000
  templates:
    - name: small
      weight: 8
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main } }
        spec:
          parallelism: 1
          completions: 1
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [
                  {
                    name: main,
                    image: work,
                    resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: "choice(1, 2, 4)" } },
                  },
                ]
    - name: gang
      weight: 2
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/priority-class: high } }
        spec:
          parallelism: 4
          completions: 4
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-28 }
spec:
  cohortName: group-0
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 4800 }, { name: nvidia.com/gpu, nominalQuota: 400 }] }]
---
{
  apiVersion: kueue.x-k8s.io/v1beta2,
  kind: LocalQueue,
  metadata: { name: main, namespace: team-28 },
  spec: { clusterQueue: team-28 },
}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: { name: jobs, namespace: team-28 }
spec:
  interval: exponential(65.6s)
  count: 8000
  templates:
    - name: small
      weight: 8
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main } }
        spec:
          parallelism: 1
          completions: 1
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [
                  {
                    name: main,
                    image: work,
                    resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: "choice(1, 2, 4)" } },
                  },
                ]
    - name: gang
      weight: 2
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/priority-class: high } }
        spec:
          parallelism: 4
          completions: 4
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-29 }
spec:
  cohortName: group-1
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 4800 }, { name: nvidia.com/gpu, nominalQuota: 400 }] }]
---
{
  apiVersion: kueue.x-k8s.io/v1beta2,
  kind: LocalQueue,
  metadata: { name: main, namespace: team-29 },
  spec: { clusterQueue: team-29 },
}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: { name: jobs, namespace: team-29 }
spec:
  interval: exponential(65.6s)
  count: 8000
  templates:
    - name: small
      weight: 8
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main } }
        spec:
          parallelism: 1
          completions: 1
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [
                  {
                    name: main,
                    image: work,
                    resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: "choice(1, 2, 4)" } },
                  },
                ]
    - name: gang
      weight: 2
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/priority-class: high } }
        spec:
          parallelism: 4
          completions: 4
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-30 }
spec:
  cohortName: group-2
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 4800 }, { name: nvidia.com/gpu, nominalQuota: 400 }] }]
---
{
  apiVersion: kueue.x-k8s.io/v1beta2,
  kind: LocalQueue,
  metadata: { name: main, namespace: team-30 },
  spec: { clusterQueue: team-30 },
}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: { name: jobs, namespace: team-30 }
spec:
  interval: exponential(65.6s)
  count: 8000
  templates:
    - name: small
      weight: 8
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main } }
        spec:
          parallelism: 1
          completions: 1
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [
                  {
                    name: main,
                    image: work,
                    resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: "choice(1, 2, 4)" } },
                  },
                ]
    - name: gang
      weight: 2
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/priority-class: high } }
        spec:
          parallelism: 4
          completions: 4
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-31 }
spec:
  cohortName: group-3
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 4800 }, { name: nvidia.com/gpu, nominalQuota: 400 }] }]
---
{
  apiVersion: kueue.x-k8s.io/v1beta2,
  kind: LocalQueue,
  metadata: { name: main, namespace: team-31 },
  spec: { clusterQueue: team-31 },
}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: { name: jobs, namespace: team-31 }
spec:
  interval: exponential(65.6s)
  count: 8000
  templates:
    - name: small
      weight: 8
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main } }
        spec:
          parallelism: 1
          completions: 1
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [
                  {
                    name: main,
                    image: work,
                    resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: "choice(1, 2, 4)" } },
                  },
                ]
    - name: gang
      weight: 2
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/priority-class: high } }
        spec:
          parallelism: 4
          completions: 4
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-32 }
spec:
  cohortName: group-0
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 4800 }, { name: nvidia.com/gpu, nominalQuota: 400 }] }]
---
{
  apiVersion: kueue.x-k8s.io/v1beta2,
  kind: LocalQueue,
  metadata: { name: main, namespace: team-32 },
  spec: { clusterQueue: team-32 },
}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: { name: jobs, namespace: team-32 }
spec:
  interval: exponential(131.3s)
  count: 4000
  templates:
    - name: small
      weight: 8
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main } }
        spec:
          parallelism: 1
          completions: 1
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [
                  {
                    name: main,
                    image: work,
                    resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: "choice(1, 2, 4)" } },
                  },
                ]
    - name: gang
      weight: 2
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/priority-class: high } }
        spec:
          parallelism: 4
          completions: 4
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-33 }
spec:
  cohortName: group-1
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 4800 }, { name: nvidia.com/gpu, nominalQuota: 400 }] }]
---
{
  apiVersion: kueue.x-k8s.io/v1beta2,
  kind: LocalQueue,
  metadata: { name: main, namespace: team-33 },
  spec: { clusterQueue: team-33 },
}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: { name: jobs, namespace: team-33 }
spec:
  interval: exponential(131.3s)
  count: 4000
  templates:
    - name: small
      weight: 8
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main } }
        spec:
          parallelism: 1
          completions: 1
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [
                  {
                    name: main,
                    image: work,
                    resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: "choice(1, 2, 4)" } },
                  },
                ]
    - name: gang
      weight: 2
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/priority-class: high } }
        spec:
          parallelism: 4
          completions: 4
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-34 }
spec:
  cohortName: group-2
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 4800 }, { name: nvidia.com/gpu, nominalQuota: 400 }] }]
---
{
  apiVersion: kueue.x-k8s.io/v1beta2,
  kind: LocalQueue,
  metadata: { name: main, namespace: team-34 },
  spec: { clusterQueue: team-34 },
}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: { name: jobs, namespace: team-34 }
spec:
  interval: exponential(131.3s)
  count: 4000
  templates:
    - name: small
      weight: 8
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main } }
        spec:
          parallelism: 1
          completions: 1
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [
                  {
                    name: main,
                    image: work,
                    resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: "choice(1, 2, 4)" } },
                  },
                ]
    - name: gang
      weight: 2
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/priority-class: high } }
        spec:
          parallelism: 4
          completions: 4
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-35 }
spec:
  cohortName: group-3
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 4800 }, { name: nvidia.com/gpu, nominalQuota: 400 }] }]
---
{
  apiVersion: kueue.x-k8s.io/v1beta2,
  kind: LocalQueue,
  metadata: { name: main, namespace: team-35 },
  spec: { clusterQueue: team-35 },
}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: { name: jobs, namespace: team-35 }
spec:
  interval: exponential(131.3s)
  count: 4000
  templates:
    - name: small
      weight: 8
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main } }
        spec:
          parallelism: 1
          completions: 1
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [
                  {
                    name: main,
                    image: work,
                    resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: "choice(1, 2, 4)" } },
                  },
                ]
    - name: gang
      weight: 2
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/priority-class: high } }
        spec:
          parallelism: 4
          completions: 4
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-36 }
spec:
  cohortName: group-0
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 4800 }, { name: nvidia.com/gpu, nominalQuota: 400 }] }]
---
{
  apiVersion: kueue.x-k8s.io/v1beta2,
  kind: LocalQueue,
  metadata: { name: main, namespace: team-36 },
  spec: { clusterQueue: team-36 },
}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: { name: jobs, namespace: team-36 }
spec:
  interval: exponential(65.6s)
  count: 8000
  templates:
    - name: small
      weight: 8
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main } }
        spec:
          parallelism: 1
          completions: 1
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [
                  {
                    name: main,
                    image: work,
                    resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: "choice(1, 2, 4)" } },
                  },
                ]
    - name: gang
      weight: 2
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/priority-class: high } }
        spec:
          parallelism: 4
          completions: 4
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-37 }
spec:
  cohortName: group-1
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 4800 }, { name: nvidia.com/gpu, nominalQuota: 400 }] }]
---
{
  apiVersion: kueue.x-k8s.io/v1beta2,
  kind: LocalQueue,
  metadata: { name: main, namespace: team-37 },
  spec: { clusterQueue: team-37 },
}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: { name: jobs, namespace: team-37 }
spec:
  interval: exponential(65.6s)
  count: 8000
  templates:
    - name: small
      weight: 8
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main } }
        spec:
          parallelism: 1
          completions: 1
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [
                  {
                    name: main,
                    image: work,
                    resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: "choice(1, 2, 4)" } },
                  },
                ]
    - name: gang
      weight: 2
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/priority-class: high } }
        spec:
          parallelism: 4
          completions: 4
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-38 }
spec:
  cohortName: group-2
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 4800 }, { name: nvidia.com/gpu, nominalQuota: 400 }] }]
---
{
  apiVersion: kueue.x-k8s.io/v1beta2,
  kind: LocalQueue,
  metadata: { name: main, namespace: team-38 },
  spec: { clusterQueue: team-38 },
}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: { name: jobs, namespace: team-38 }
spec:
  interval: exponential(65.6s)
  count: 8000
  templates:
    - name: small
      weight: 8
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main } }
        spec:
          parallelism: 1
          completions: 1
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [
                  {
                    name: main,
                    image: work,
                    resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: "choice(1, 2, 4)" } },
                  },
                ]
    - name: gang
      weight: 2
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/priority-class: high } }
        spec:
          parallelism: 4
          completions: 4
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-39 }
spec:
  cohortName: group-3
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 4800 }, { name: nvidia.com/gpu, nominalQuota: 400 }] }]
---
{
  apiVersion: kueue.x-k8s.io/v1beta2,
  kind: LocalQueue,
  metadata: { name: main, namespace: team-39 },
  spec: { clusterQueue: team-39 },
}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: { name: jobs, namespace: team-39 }
spec:
  interval: exponential(65.6s)
  count: 8000
  templates:
    - name: small
      weight: 8
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main } }
        spec:
          parallelism: 1
          completions: 1
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [
                  {
                    name: main,
                    image: work,
                    resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: "choice(1, 2, 4)" } },
                  },
                ]
    - name: gang
      weight: 2
      object:
        apiVersion: batch/v1
        kind: Job
        metadata: { labels: { kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/priority-class: high } }
        spec:
          parallelism: 4
          completions: 4
          template:
            metadata: { annotations: { kubecast/duration: exponential(1h) } }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
