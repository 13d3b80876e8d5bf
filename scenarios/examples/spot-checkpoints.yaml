# How often must long jobs save a checkpoint for spot nodes to be worth their lower price?
#
# A spot node lasts 12 hours on average, and a job needs one for 10. A job that loses its node goes back to its last
# checkpoint. Compare the cost and the goodput with no checkpoints, and with nodes that cost three times as much but stay.
#   kubecast run spot-checkpoints.yaml
#   kubecast sweep spot-checkpoints.yaml --vary 'Arrivals/training.spec.templates[0].object.metadata.annotations["kubecast/checkpoint"]=30m,4h,never'
#   kubecast run spot-checkpoints.yaml --set NodePool/gpu.spec.spot.every=never --set NodePool/gpu.spec.hourlyCost=33
apiVersion: kubecast/v1
kind: NodePool
metadata: { name: gpu }
spec:
  hourlyCost: 11
  autoscale: { min: 0, max: 100, provisionTime: 4m }
  spot: { every: exponential(12h), notice: 2m }
  template:
    status: { allocatable: { cpu: 96, memory: 1Ti, nvidia.com/gpu: 8 } }
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: { name: training }
spec:
  interval: exponential(30m)
  count: 300
  templates:
    - object:
        apiVersion: batch/v1
        kind: Job
        metadata:
          annotations: { kubecast/duration: 10h, kubecast/startup: 3m, kubecast/checkpoint: 30m }
        spec:
          # A lost node does not count against the backoff limit.
          podFailurePolicy:
            rules: [{ action: Ignore, onPodConditions: [{ type: DisruptionTarget }] }]
          template:
            spec:
              restartPolicy: Never
              containers:
                - name: train
                  image: trainer
                  resources:
                    requests: { cpu: 90, memory: 960Gi }
                    limits: { nvidia.com/gpu: 8 }
