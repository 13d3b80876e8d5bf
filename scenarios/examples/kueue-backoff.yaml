# What happens to a job that has quota, but whose pods do not fit on the nodes?
#
# The quota is 16 GPUs, but a pod that Kueue does not manage holds one for the first half hour, so only one of the two
# 8-GPU pods starts. Kueue evicts the job after each 5-minute timeout and requeues it after 1, 2, 4 and 5 minutes.
# With a limit of 2 retries it is deactivated instead.
#   kubecast describe job training -f kueue-backoff.yaml
#   kubecast run kueue-backoff.yaml --set Configuration.waitForPodsReady.requeuingStrategy.backoffLimitCount=2
apiVersion: config.kueue.x-k8s.io/v1beta2
kind: Configuration
waitForPodsReady:
  timeout: 5m
  requeuingStrategy: {backoffLimitCount: 5, backoffBaseSeconds: 60, backoffMaxSeconds: 300}
---
apiVersion: kubecast/v1
kind: NodePool
metadata: {name: gpu}
spec:
  count: 2
  template:
    status: {allocatable: {cpu: 96, memory: 1Ti, nvidia.com/gpu: 8}}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: gpu}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: research}
spec:
  namespaceSelector: {}
  resourceGroups:
    - coveredResources: [nvidia.com/gpu]
      flavors:
        - {name: gpu, resources: [{name: nvidia.com/gpu, nominalQuota: 16}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: main}
spec: {clusterQueue: research}
---
apiVersion: v1
kind: Pod
metadata: {name: notebook, annotations: {kubecast/duration: 30m}}
spec:
  restartPolicy: Never
  containers:
    - {name: main, image: notebook, resources: {limits: {nvidia.com/gpu: 1}}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: training
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {kubecast/duration: 2h, kubecast/gang: "true"}
spec:
  parallelism: 2
  completions: 2
  template:
    spec:
      restartPolicy: Never
      containers:
        - {name: main, image: trainer, resources: {limits: {nvidia.com/gpu: 8}}}
