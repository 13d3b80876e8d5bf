setup:
  - apiVersion: kubecast/v1
    kind: NodePool
    metadata:
      name: main
    spec:
      count: 2
      template: {status: {allocatable: {cpu: 8}}}
  - apiVersion: kubecast/v1
    kind: NodePool
    metadata:
      name: extra
    spec:
      count: 3
      topology: [{label: topology.kubernetes.io/zone, values: [a, b]}]
      autoscale: {max: 135, idleTime: 2m}
      template: {status: {allocatable: {cpu: 8}}}
  - apiVersion: v1
    kind: ResourceQuota
    metadata:
      name: compute
    spec:
      hard: {requests.cpu: 13}
  - apiVersion: kubecast/v1
    kind: Scenario
    spec:
      until: 40m
      timeline: [{at: 840, kubectl: taint node main-0 trouble=yes:NoSchedule --overwrite}]
rest:
  - apiVersion: batch/v1
    kind: CronJob
    metadata:
      name: w0
    spec:
      schedule: '*/7 * * * *'
      jobTemplate: {spec: {template: {spec: {containers: [{name: main, image: work}], restartPolicy: Never}}}}
  - apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      name: w1
      annotations: {kubecast/at: 30s}
    spec:
      selector: {matchLabels: {app: red}}
      template: {metadata: {labels: {app: red, work: w1}}, spec: {containers: [{name: main, image: work, resources: {requests: {cpu: 500m}}}], affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname}]}}}}
  - apiVersion: kubecast/v1
    kind: Arrivals
    metadata:
      name: w2
    spec:
      count: 8
      interval: 0s
      templates: [{object: {apiVersion: v1, kind: Pod, metadata: {name: w2, annotations: {kubecast/duration: 'uniform(1m, 9m)'}}, spec: {containers: [{name: main, image: work, resources: {requests: {cpu: 3}}}], affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 20, preference: {matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [b]}]}}]}}}}}]
