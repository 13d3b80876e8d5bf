# Should training jobs get their nodes all at once, before they are admitted?
#
# Jobs of four 8-GPU pods arrive at a pool that scales from 0 to 10 nodes, under a quota of 12 nodes' worth. With the
# ProvisioningRequest check, a job starts only when it has all four nodes, and otherwise backs off and holds none.
# Without it, a third job takes the last two nodes and idles on them: compare goodput and cost.
#   kubecast run provisioning-request.yaml
#   kubecast run provisioning-request.yaml --set 'ClusterQueue/training.spec.admissionChecksStrategy={}'
apiVersion: kubecast/v1
kind: NodePool
metadata: {name: gpu}
spec:
  count: 0
  hourlyCost: 32
  autoscale: {min: 0, max: 10, provisionTime: "uniform(2m, 8m)", idleTime: 10m}
  template:
    status: {allocatable: {cpu: 96, memory: 1Ti, nvidia.com/gpu: 8}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: gpu}
spec: {nodeLabels: {kubecast/pool: gpu}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ProvisioningRequestConfig
metadata: {name: all-or-nothing}
spec:
  provisioningClassName: best-effort-atomic-scale-up.autoscaling.x-k8s.io
  managedResources: [nvidia.com/gpu]
  retryStrategy: {backoffLimitCount: 100, backoffBaseSeconds: 60, backoffMaxSeconds: 300}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: AdmissionCheck
metadata: {name: nodes}
spec:
  controllerName: kueue.x-k8s.io/provisioning-request
  parameters: {apiGroup: kueue.x-k8s.io, kind: ProvisioningRequestConfig, name: all-or-nothing}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: training}
spec:
  namespaceSelector: {}
  admissionChecksStrategy: {admissionChecks: [{name: nodes}]}
  resourceGroups:
    - coveredResources: [nvidia.com/gpu]
      flavors:
        - {name: gpu, resources: [{name: nvidia.com/gpu, nominalQuota: 96}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: main}
spec: {clusterQueue: training}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: {name: training}
spec:
  interval: exponential(90m)
  count: 200
  templates:
    - object:
        apiVersion: batch/v1
        kind: Job
        metadata:
          labels: {kueue.x-k8s.io/queue-name: main}
          annotations: {kubecast/duration: "uniform(1h, 3h)", kubecast/gang: "true"}
        spec:
          parallelism: 4
          completions: 4
          template:
            spec:
              restartPolicy: Never
              containers:
                - {name: main, image: trainer, resources: {limits: {nvidia.com/gpu: 8}}}
