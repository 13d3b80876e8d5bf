# 300,000 pods of 36 sizes arrive at once on 1,000 nodes: nearly all of them wait.
apiVersion: kubecast/v1
kind: Scenario
metadata: { name: backlog }
spec:
  controlPlane: instant
---
apiVersion: kubecast/v1
kind: NodePool
metadata: { name: general }
spec:
  count: 1000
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
  interval: 0s
  count: 300000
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
                resources:
                  {
                    requests: { cpu: "choice(500m, 1, 2, 4, 8, 16)", memory: "choice(1Gi, 2Gi, 4Gi, 8Gi, 16Gi, 64Gi)" },
                  },
              },
            ]
