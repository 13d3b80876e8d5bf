# How much does autoscaling save on a day-and-night load, and how much longer do jobs wait for it?
#
# Jobs come eight times as often by day as by night. The pool grows when pods are unschedulable, which takes a few
# minutes, and gives back the nodes that stay under half used for 10 minutes. The second command keeps 40 nodes all week.
#   kubecast run autoscaling.yaml
#   kubecast run autoscaling.yaml --set NodePool/gpu.spec.autoscale.min=40
#   kubecast sweep autoscaling.yaml --vary 'NodePool/gpu.spec.autoscale.idleTime=10m,1h,4h'
apiVersion: kubecast/v1
kind: Scenario
metadata: { name: autoscaling }
spec: { until: 7d }
---
apiVersion: kubecast/v1
kind: NodePool
metadata: { name: gpu }
spec:
  hourlyCost: 32.77
  autoscale: { min: 0, max: 60, provisionTime: "uniform(3m, 6m)", idleTime: 10m }
  template:
    status: { allocatable: { cpu: 96, memory: 1Ti, nvidia.com/gpu: 8 } }
---
# Packing lets nodes run empty. The default scoring spreads the pods, and keeps every node a little busy.
apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
profiles:
  - pluginConfig:
      - name: NodeResourcesFit
        args: { scoringStrategy: { type: MostAllocated, resources: [{ name: nvidia.com/gpu, weight: 1 }] } }
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: { name: training }
spec:
  interval: exponential(1m)
  hourlyRate:
    [
      0.2,
      0.2,
      0.2,
      0.2,
      0.2,
      0.2,
      0.2,
      0.2,
      1.6,
      1.6,
      1.6,
      1.6,
      1.6,
      1.6,
      1.6,
      1.6,
      1.6,
      1.6,
      0.2,
      0.2,
      0.2,
      0.2,
      0.2,
      0.2,
    ]
  templates:
    - object:
        apiVersion: batch/v1
        kind: Job
        spec:
          template:
            metadata:
              annotations:
                kubecast/duration: lognormal(40m, 3h)
                # Without this, the autoscaler evicts running jobs to empty a node.
                cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
            spec:
              restartPolicy: Never
              containers:
                - name: train
                  image: trainer
                  resources:
                    requests: { cpu: 12, memory: 128Gi }
                    limits: { nvidia.com/gpu: "choice(1, 2, 4)" }
