# What does each worker cluster of multikueue.yaml have?
#
# 16 GPU nodes and one queue, under the name of the LocalQueue that the manager's jobs use. It has no work of its own.
apiVersion: kubecast/v1
kind: NodePool
metadata: { name: gpu }
spec:
  count: 16
  template:
    status: { allocatable: { cpu: 96, memory: 1Ti, nvidia.com/gpu: 8 } }
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: { name: gpu }
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: { name: worker }
spec:
  namespaceSelector: {}
  resourceGroups:
    - coveredResources: [nvidia.com/gpu]
      flavors:
        - { name: gpu, resources: [{ name: nvidia.com/gpu, nominalQuota: 128 }] }
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: { name: main }
spec: { clusterQueue: worker }
