# What does a six-hour outage of one of three worker clusters do to the wait?
#
# A manager cluster with no nodes sends each job to the first worker that admits it. When `east` goes down, its jobs are
# requeued after workerLostTimeout and start over on the other two.
#   kubecast run multikueue.yaml
#   kubecast get workloads -f multikueue.yaml --cluster west --at 26h
#   kubecast run multikueue.yaml --set 'Scenario/multikueue.spec.timeline=[]'
apiVersion: kubecast/v1
kind: Scenario
metadata: { name: multikueue }
spec:
  clusters:
    central: [workers/multikueue-worker.yaml]
    east: [workers/multikueue-worker.yaml]
    west: [workers/multikueue-worker.yaml]
  timeline:
    - { at: 24h, fail: cluster/east }
    - { at: 30h, recover: cluster/east }
---
apiVersion: config.kueue.x-k8s.io/v1beta2
kind: Configuration
multiKueue: { workerLostTimeout: 15m }
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: MultiKueueCluster
metadata: { name: central }
spec: { clusterSource: { kubeConfig: { locationType: Secret, location: central } } }
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: MultiKueueCluster
metadata: { name: east }
spec: { clusterSource: { kubeConfig: { locationType: Secret, location: east } } }
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: MultiKueueCluster
metadata: { name: west }
spec: { clusterSource: { kubeConfig: { locationType: Secret, location: west } } }
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: MultiKueueConfig
metadata: { name: workers }
spec: { clusters: [central, east, west] }
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: AdmissionCheck
metadata: { name: dispatch }
spec:
  controllerName: kueue.x-k8s.io/multikueue
  parameters: { apiGroup: kueue.x-k8s.io, kind: MultiKueueConfig, name: workers }
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: { name: gpu }
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: research }
spec:
  namespaceSelector: {}
  admissionChecksStrategy:
    admissionChecks: [{ name: dispatch }]
  resourceGroups:
    - coveredResources: [nvidia.com/gpu]
      flavors:
        - { name: gpu, resources: [{ name: nvidia.com/gpu, nominalQuota: 384 }] }
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: { name: main }
spec: { clusterQueue: research }
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: { name: training }
spec:
  interval: exponential(3m20s)
  until: 3d
  templates:
    - object:
        apiVersion: batch/v1
        kind: Job
        metadata:
          labels: { kueue.x-k8s.io/queue-name: main }
          annotations: { kubecast/duration: exponential(2h) }
        spec:
          template:
            spec:
              restartPolicy: Never
              containers:
                - { name: main, image: trainer, resources: { limits: { nvidia.com/gpu: 8 } } }
