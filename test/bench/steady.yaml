# 1,000,000 pods of four sizes on 5,000 nodes that stay about 70% full.
apiVersion: kubecast/v1
kind: Scenario
metadata: { name: steady }
spec:
  controlPlane: instant
---
apiVersion: kubecast/v1
kind: NodePool
metadata: { name: general }
spec:
  count: 5000
  topology:
    - { label: topology.kubernetes.io/zone, values: [a, b, c] }
    - { label: example.com/rack, size: 20 }
  template:
    status: { allocatable: { cpu: 32, memory: 128Gi } }
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: { name: pods }
spec:
  interval: exponential(10ms)
  count: 1000000
  templates:
    - object:
        apiVersion: v1
        kind: Pod
        metadata: { annotations: { kubecast/duration: exponential(10m) } }
        spec:
          restartPolicy: Never
          containers: [{ name: main, image: work, resources: { requests: { cpu: 500m, memory: 2Gi } } }]
    - object:
        apiVersion: v1
        kind: Pod
        metadata: { annotations: { kubecast/duration: exponential(10m) } }
        spec:
          restartPolicy: Never
          containers: [{ name: main, image: work, resources: { requests: { cpu: 1, memory: 4Gi } } }]
    - object:
        apiVersion: v1
        kind: Pod
        metadata: { annotations: { kubecast/duration: exponential(10m) } }
        spec:
          restartPolicy: Never
          containers: [{ name: main, image: work, resources: { requests: { cpu: 2, memory: 8Gi } } }]
    - object:
        apiVersion: v1
        kind: Pod
        metadata: { annotations: { kubecast/duration: exponential(10m) } }
        spec:
          restartPolicy: Never
          containers: [{ name: main, image: work, resources: { requests: { cpu: 4, memory: 16Gi } } }]
