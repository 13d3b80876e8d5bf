# Reserved, on-demand or spot: which mix is cheapest for a p95 wait of 10 minutes?
#
# Reserved nodes cost all day. On-demand and spot nodes cost only while they are there, but take minutes to come, and a
# spot node is soon taken back. The autoscaler tries spot first. `totalWait` also counts the wait after a lost node.
#   kubecast plan capacity-mix.yaml --vary NodePool/reserved.spec.count=0..24 --vary NodePool/spot.spec.autoscale.max=0..8:4 --vary NodePool/on-demand.spec.autoscale.max=0..24:8 --assert 'totalWait.p95 < 10m'
apiVersion: kubecast/v1
kind: Scenario
metadata: {name: capacity-mix}
spec: {until: 4d}
---
apiVersion: kubecast/v1
kind: NodePool
metadata: {name: reserved}
spec:
  count: 8
  hourlyCost: 18
  template:
    status: {allocatable: {cpu: 96, memory: 1Ti, nvidia.com/gpu: 8}}
---
apiVersion: kubecast/v1
kind: NodePool
metadata: {name: on-demand}
spec:
  hourlyCost: 33
  autoscale: {min: 0, max: 24, provisionTime: "uniform(3m, 6m)"}
  template:
    status: {allocatable: {cpu: 96, memory: 1Ti, nvidia.com/gpu: 8}}
---
apiVersion: kubecast/v1
kind: NodePool
metadata: {name: spot}
spec:
  hourlyCost: 12
  autoscale: {min: 0, max: 8, provisionTime: "uniform(3m, 9m)"}
  spot: {every: exponential(6h), notice: 2m}
  template:
    status: {allocatable: {cpu: 96, memory: 1Ti, nvidia.com/gpu: 8}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: cluster-autoscaler-priority-expander, namespace: kube-system}
data:
  priorities: |
    20: [spot]
    10: [on-demand]
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: {name: training}
spec:
  interval: exponential(5m)
  hourlyRate: [0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 1, 1.5, 1.5, 1.5, 1.5, 1.5, 1.5, 1.5, 1.5, 1.5, 1.5, 1, 1, 1, 0.5, 0.5, 0.5]
  templates:
    - object:
        apiVersion: batch/v1
        kind: Job
        metadata:
          annotations: {kubecast/duration: exponential(1h), kubecast/startup: 1m, kubecast/checkpoint: 15m}
        spec:
          podFailurePolicy:
            rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]
          template:
            spec:
              restartPolicy: Never
              containers:
                - {name: main, image: trainer, resources: {requests: {cpu: 90}, limits: {nvidia.com/gpu: 8}}}
