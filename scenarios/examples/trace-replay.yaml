# How long would the jobs in our history wait if there were 40% more of them?
#
# job-history.csv is made up, by a model, to look like three days on four GPU nodes. Replayed as it is, it shows the
# recorded waits beside the simulated ones; `scale` then adds jobs at the same hours.
#   kubecast run trace-replay.yaml
#   kubecast run trace-replay.yaml --set Trace/history.spec.scale=1.4
apiVersion: kubecast/v1
kind: Trace
metadata: {name: history, namespace: ml}
spec:
  file: job-history.csv
  queue: main
  scale: 1
  template:
    apiVersion: batch/v1
    kind: Job
    metadata: {annotations: {kubecast/startup: "uniform(5s, 25s)"}}
    spec:
      template:
        spec:
          restartPolicy: Never
          containers: [{name: main, image: trainer}]
---
apiVersion: kubecast/v1
kind: NodePool
metadata: {name: gpu}
spec:
  count: 4
  template:
    status: {allocatable: {cpu: 96, memory: 1Ti, nvidia.com/gpu: 8}}
---
apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
profiles:
  - pluginConfig:
      - name: NodeResourcesFit
        args:
          scoringStrategy: {type: MostAllocated, resources: [{name: nvidia.com/gpu, weight: 1}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: gpu}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: ml}
spec:
  namespaceSelector: {}
  queueingStrategy: StrictFIFO
  resourceGroups:
    - coveredResources: [cpu, memory, nvidia.com/gpu]
      flavors:
        - name: gpu
          resources:
            - {name: cpu, nominalQuota: 384}
            - {name: memory, nominalQuota: 4Ti}
            - {name: nvidia.com/gpu, nominalQuota: 32}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: main, namespace: ml}
spec: {clusterQueue: ml}
