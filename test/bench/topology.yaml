# 120,000 Jobs in 20 fair-sharing Kueue queues on 2,000 GPU nodes at 85% load; gangs need one rack.
apiVersion: kubecast/v1
kind: Scenario
metadata: { name: topology }
spec:
  controlPlane: instant
---
apiVersion: config.kueue.x-k8s.io/v1beta2
kind: Configuration
waitForPodsReady:
  timeout: 5m
  requeuingStrategy: { backoffLimitCount: 8, backoffBaseSeconds: 60, backoffMaxSeconds: 3600 }
fairSharing: { preemptionStrategies: [LessThanOrEqualToFinalShare, LessThanInitialShare] }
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
kind: Topology
metadata: { name: fabric }
spec:
  { levels: [{ nodeLabel: example.com/block }, { nodeLabel: example.com/rack }, { nodeLabel: kubernetes.io/hostname }] }
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: { name: gpu }
spec: { nodeLabels: { kubecast/pool: gpu }, topologyName: fabric }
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
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 9600 }, { name: nvidia.com/gpu, nominalQuota: 800 }] }]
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
  interval: exponential(65.6s)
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
            metadata:
              {
                annotations:
                  { kubecast/duration: exponential(1h), kueue.x-k8s.io/podset-required-topology: example.com/rack },
              }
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
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 9600 }, { name: nvidia.com/gpu, nominalQuota: 800 }] }]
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
  interval: exponential(65.6s)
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
            metadata:
              {
                annotations:
                  { kubecast/duration: exponential(1h), kueue.x-k8s.io/podset-required-topology: example.com/rack },
              }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-2 }
spec:
  cohortName: group-0
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 9600 }, { name: nvidia.com/gpu, nominalQuota: 800 }] }]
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
  interval: exponential(32.8s)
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
            metadata:
              {
                annotations:
                  { kubecast/duration: exponential(1h), kueue.x-k8s.io/podset-required-topology: example.com/rack },
              }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-3 }
spec:
  cohortName: group-1
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 9600 }, { name: nvidia.com/gpu, nominalQuota: 800 }] }]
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
  interval: exponential(32.8s)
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
            metadata:
              {
                annotations:
                  { kubecast/duration: exponential(1h), kueue.x-k8s.io/podset-required-topology: example.com/rack },
              }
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
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 9600 }, { name: nvidia.com/gpu, nominalQuota: 800 }] }]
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
            metadata:
              {
                annotations:
                  { kubecast/duration: exponential(1h), kueue.x-k8s.io/podset-required-topology: example.com/rack },
              }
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
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 9600 }, { name: nvidia.com/gpu, nominalQuota: 800 }] }]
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
            metadata:
              {
                annotations:
                  { kubecast/duration: exponential(1h), kueue.x-k8s.io/podset-required-topology: example.com/rack },
              }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-6 }
spec:
  cohortName: group-0
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 9600 }, { name: nvidia.com/gpu, nominalQuota: 800 }] }]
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
  interval: exponential(32.8s)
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
            metadata:
              {
                annotations:
                  { kubecast/duration: exponential(1h), kueue.x-k8s.io/podset-required-topology: example.com/rack },
              }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-7 }
spec:
  cohortName: group-1
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 9600 }, { name: nvidia.com/gpu, nominalQuota: 800 }] }]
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
  interval: exponential(32.8s)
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
            metadata:
              {
                annotations:
                  { kubecast/duration: exponential(1h), kueue.x-k8s.io/podset-required-topology: example.com/rack },
              }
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
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 9600 }, { name: nvidia.com/gpu, nominalQuota: 800 }] }]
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
  interval: exponential(65.6s)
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
            metadata:
              {
                annotations:
                  { kubecast/duration: exponential(1h), kueue.x-k8s.io/podset-required-topology: example.com/rack },
              }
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
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 9600 }, { name: nvidia.com/gpu, nominalQuota: 800 }] }]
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
  interval: exponential(65.6s)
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
            metadata:
              {
                annotations:
                  { kubecast/duration: exponential(1h), kueue.x-k8s.io/podset-required-topology: example.com/rack },
              }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-10 }
spec:
  cohortName: group-0
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 9600 }, { name: nvidia.com/gpu, nominalQuota: 800 }] }]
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
  interval: exponential(32.8s)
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
            metadata:
              {
                annotations:
                  { kubecast/duration: exponential(1h), kueue.x-k8s.io/podset-required-topology: example.com/rack },
              }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-11 }
spec:
  cohortName: group-1
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 9600 }, { name: nvidia.com/gpu, nominalQuota: 800 }] }]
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
  interval: exponential(32.8s)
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
            metadata:
              {
                annotations:
                  { kubecast/duration: exponential(1h), kueue.x-k8s.io/podset-required-topology: example.com/rack },
              }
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
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 9600 }, { name: nvidia.com/gpu, nominalQuota: 800 }] }]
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
            metadata:
              {
                annotations:
                  { kubecast/duration: exponential(1h), kueue.x-k8s.io/podset-required-topology: example.com/rack },
              }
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
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 9600 }, { name: nvidia.com/gpu, nominalQuota: 800 }] }]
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
            metadata:
              {
                annotations:
                  { kubecast/duration: exponential(1h), kueue.x-k8s.io/podset-required-topology: example.com/rack },
              }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-14 }
spec:
  cohortName: group-0
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 9600 }, { name: nvidia.com/gpu, nominalQuota: 800 }] }]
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
  interval: exponential(32.8s)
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
            metadata:
              {
                annotations:
                  { kubecast/duration: exponential(1h), kueue.x-k8s.io/podset-required-topology: example.com/rack },
              }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-15 }
spec:
  cohortName: group-1
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 9600 }, { name: nvidia.com/gpu, nominalQuota: 800 }] }]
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
  interval: exponential(32.8s)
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
            metadata:
              {
                annotations:
                  { kubecast/duration: exponential(1h), kueue.x-k8s.io/podset-required-topology: example.com/rack },
              }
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
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 9600 }, { name: nvidia.com/gpu, nominalQuota: 800 }] }]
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
  interval: exponential(65.6s)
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
            metadata:
              {
                annotations:
                  { kubecast/duration: exponential(1h), kueue.x-k8s.io/podset-required-topology: example.com/rack },
              }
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
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 9600 }, { name: nvidia.com/gpu, nominalQuota: 800 }] }]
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
  interval: exponential(65.6s)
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
            metadata:
              {
                annotations:
                  { kubecast/duration: exponential(1h), kueue.x-k8s.io/podset-required-topology: example.com/rack },
              }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-18 }
spec:
  cohortName: group-0
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 9600 }, { name: nvidia.com/gpu, nominalQuota: 800 }] }]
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
  interval: exponential(32.8s)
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
            metadata:
              {
                annotations:
                  { kubecast/duration: exponential(1h), kueue.x-k8s.io/podset-required-topology: example.com/rack },
              }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: team-19 }
spec:
  cohortName: group-1
  namespaceSelector: {}
  preemption: { withinClusterQueue: LowerPriority, reclaimWithinCohort: Any }
  resourceGroups:
    - coveredResources: [cpu, nvidia.com/gpu]
      flavors:
        [{ name: gpu, resources: [{ name: cpu, nominalQuota: 9600 }, { name: nvidia.com/gpu, nominalQuota: 800 }] }]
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
  interval: exponential(32.8s)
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
            metadata:
              {
                annotations:
                  { kubecast/duration: exponential(1h), kueue.x-k8s.io/podset-required-topology: example.com/rack },
              }
            spec:
              restartPolicy: Never
              containers:
                [{ name: main, image: work, resources: { requests: { cpu: 8 }, limits: { nvidia.com/gpu: 8 } } }]
