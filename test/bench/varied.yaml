# As steady, but hardly two pods request the same amounts.
apiVersion: kubecast/v1
kind: Scenario
metadata: { name: varied }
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
          containers:
            [
              {
                name: main,
                image: work,
                resources: { requests: { cpu: "uniform(100m, 3650m)", memory: "uniform(256Mi, 15Gi)" } },
              },
            ]
