setup:
  - apiVersion: kubecast/v1
    kind: NodePool
    metadata:
      name: main
    spec:
      count: 5
      template: {status: {allocatable: {cpu: 8}}}
  - apiVersion: scheduling.k8s.io/v1
    kind: PriorityClass
    metadata:
      name: low
  - apiVersion: config.kueue.x-k8s.io/v1beta2
    kind: Configuration
    integrations:
      frameworks: [batch/job, deployment, jobset.x-k8s.io/jobset]
    fairSharing: {}
    waitForPodsReady:
      timeout: 2m
  - apiVersion: kueue.x-k8s.io/v1beta2
    kind: ResourceFlavor
    metadata:
      name: plain
  - apiVersion: kueue.x-k8s.io/v1beta2
    kind: Cohort
    metadata:
      name: left
    spec:
      parentName: right
  - apiVersion: kueue.x-k8s.io/v1beta2
    kind: ClusterQueue
    metadata:
      name: q1
    spec:
      namespaceSelector: {}
      cohortName: left
      resourceGroups: [{coveredResources: [cpu, memory, nvidia.com/gpu], flavors: [{name: plain, resources: [{name: cpu, nominalQuota: 10}, {name: memory, nominalQuota: 40Gi}, {name: nvidia.com/gpu, nominalQuota: 1}]}]}]
  - apiVersion: kueue.x-k8s.io/v1beta2
    kind: LocalQueue
    metadata:
      name: q1
    spec:
      clusterQueue: q1
  - apiVersion: kueue.x-k8s.io/v1beta2
    kind: ClusterQueue
    metadata:
      name: q2
    spec:
      namespaceSelector: {}
      cohortName: left
      preemption: {reclaimWithinCohort: Any}
      resourceGroups: [{coveredResources: [cpu, memory, nvidia.com/gpu], flavors: [{name: plain, resources: [{name: cpu, nominalQuota: 5, borrowingLimit: 3}, {name: memory, nominalQuota: 40Gi}, {name: nvidia.com/gpu, nominalQuota: 7}]}]}]
  - apiVersion: kueue.x-k8s.io/v1beta2
    kind: LocalQueue
    metadata:
      name: q2
    spec:
      clusterQueue: q2
rest:
  - apiVersion: kubecast/v1
    kind: Scenario
    spec:
      seed: 226
      until: 40m
      timeline: [{at: 380, fail: main-0}]
  - apiVersion: kubecast/v1
    kind: Arrivals
    metadata:
      name: w1
    spec:
      from: 100
      count: 2
      interval: 0s
      templates: [{object: {apiVersion: batch/v1, kind: Job, metadata: {name: w1, labels: {kueue.x-k8s.io/queue-name: q1}}, spec: {parallelism: 2, template: {metadata: {labels: {app: red}}, spec: {containers: [{name: main, image: work, resources: {requests: {cpu: 2}, limits: {nvidia.com/gpu: 2}}}], priorityClassName: low, restartPolicy: Never}}}}}]
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: w2
      labels: {kueue.x-k8s.io/queue-name: q1}
    spec:
      selector: {matchLabels: {app: blue}}
      template: {metadata: {labels: {app: blue, work: w2}}, spec: {containers: [{name: main, image: work, resources: {requests: {cpu: 2}}}], restartPolicy: Always}}
      replicas: 3
  - apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      name: w3
    spec:
      selector: {matchLabels: {app: red}}
      template: {metadata: {labels: {app: red, work: w3}}, spec: {containers: [{name: main, image: work}], affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: red}}}]}}, restartPolicy: Always}}
  - apiVersion: kubecast/v1
    kind: Arrivals
    metadata:
      name: w4
    spec:
      interval: 10s
      templates: [{object: {apiVersion: jobset.x-k8s.io/v1alpha2, kind: JobSet, metadata: {name: w4, labels: {kueue.x-k8s.io/queue-name: q2}}, spec: {replicatedJobs: [{name: all, template: {spec: {parallelism: 3, template: {metadata: {labels: {app: red}}, spec: {containers: [{name: main, image: work, resources: {requests: {cpu: 'choice(1, 2)'}}}], restartPolicy: Never}}}}}]}}}]
