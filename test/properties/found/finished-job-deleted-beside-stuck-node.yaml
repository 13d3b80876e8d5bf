setup:
  - apiVersion: kubecast/v1
    kind: NodePool
    metadata: {name: main}
    spec:
      count: 1
      hourlyCost: 2
      autoscale: {min: 0, max: 2, provisionTime: 1m, idleTime: 2m}
      template: {status: {allocatable: {cpu: 4, memory: 16Gi}}}
rest:
  - apiVersion: kubecast/v1
    kind: Scenario
    metadata: {name: found}
    spec: {controlPlane: instant, timeline: [{at: 1h, kubectl: delete job --all}]}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec: {containers: [{name: main, image: work, resources: {requests: {cpu: 1}}}]}
  - apiVersion: kubecast/v1
    kind: Arrivals
    metadata: {name: jobs}
    spec:
      count: 1
      interval: 1s
      templates:
        - object:
            apiVersion: batch/v1
            kind: Job
            spec:
              template:
                metadata: {annotations: {kubecast/duration: 1m}}
                spec: {restartPolicy: Never, containers: [{name: main, image: work}]}
