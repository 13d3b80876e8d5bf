# 300,000 pods with spreading, anti-affinity, node affinity, priorities and a quota on 5,000 nodes, through a zone's NoExecute outage.
apiVersion: kubecast/v1
kind: Scenario
metadata: { name: constrained }
spec:
  controlPlane: instant
  timeline:
    - { at: 30m, kubectl: "taint node -l topology.kubernetes.io/zone=b outage=power:NoExecute" }
    - { at: 45m, kubectl: "taint node -l topology.kubernetes.io/zone=b outage-" }
---
apiVersion: kubecast/v1
kind: NodePool
metadata: { name: general }
spec:
  count: 4000
  topology:
    - { label: topology.kubernetes.io/zone, values: [a, b, c] }
    - { label: example.com/rack, size: 20 }
  template:
    status: { allocatable: { cpu: 32, memory: 128Gi } }
---
apiVersion: kubecast/v1
kind: NodePool
metadata: { name: spot }
spec:
  count: 1000
  topology:
    - { label: topology.kubernetes.io/zone, values: [a, b, c] }
    - { label: example.com/rack, size: 20 }
  template:
    metadata: { labels: { capacity: spot } }
    spec: { taints: [{ key: spot, effect: NoSchedule }] }
    status: { allocatable: { cpu: 16, memory: 64Gi } }
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: { name: urgent }
value: 1000
---
apiVersion: v1
kind: LimitRange
metadata: { name: defaults }
spec: { limits: [{ type: Container, defaultRequest: { cpu: 1, memory: 4Gi } }] }
---
apiVersion: v1
kind: ResourceQuota
metadata: { name: compute }
spec: { hard: { requests.cpu: 200000, pods: 200000 } }
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: { name: jobs }
spec:
  interval: exponential(200ms)
  count: 30000
  templates:
    - name: spread
      object:
        apiVersion: batch/v1
        kind: Job
        spec:
          parallelism: 10
          completions: 10
          backoffLimit: 100
          template:
            metadata: { labels: { class: spread }, annotations: { kubecast/duration: exponential(12m) } }
            spec:
              restartPolicy: Never
              containers: [{ name: main, image: work, resources: { requests: { cpu: 4, memory: 8Gi } } }]
              topologySpreadConstraints:
                - maxSkew: 1
                  topologyKey: topology.kubernetes.io/zone
                  whenUnsatisfiable: ScheduleAnyway
                  labelSelector: { matchLabels: { class: spread } }
                  matchLabelKeys: [batch.kubernetes.io/job-name]
    - name: apart
      object:
        apiVersion: batch/v1
        kind: Job
        spec:
          parallelism: 10
          completions: 10
          backoffLimit: 100
          template:
            metadata: { labels: { class: apart }, annotations: { kubecast/duration: exponential(12m) } }
            spec:
              restartPolicy: Never
              containers: [{ name: main, image: work, resources: { requests: { cpu: 2, memory: 8Gi } } }]
              affinity:
                podAntiAffinity:
                  requiredDuringSchedulingIgnoredDuringExecution:
                    - topologyKey: kubernetes.io/hostname
                      labelSelector: { matchLabels: { class: apart } }
                      matchLabelKeys: [batch.kubernetes.io/job-name]
    - name: cheap
      object:
        apiVersion: batch/v1
        kind: Job
        spec:
          parallelism: 10
          completions: 10
          backoffLimit: 100
          template:
            metadata: { labels: { class: cheap }, annotations: { kubecast/duration: exponential(12m) } }
            spec:
              restartPolicy: Never
              containers: [{ name: main, image: work }]
              tolerations: [{ key: spot, operator: Exists }]
              affinity:
                nodeAffinity:
                  preferredDuringSchedulingIgnoredDuringExecution:
                    - {
                        weight: 50,
                        preference: { matchExpressions: [{ key: capacity, operator: In, values: [spot] }] },
                      }
    - name: urgent
      object:
        apiVersion: batch/v1
        kind: Job
        spec:
          parallelism: 10
          completions: 10
          backoffLimit: 100
          template:
            metadata: { labels: { class: urgent }, annotations: { kubecast/duration: exponential(12m) } }
            spec:
              restartPolicy: Never
              containers: [{ name: main, image: work, resources: { requests: { cpu: 6, memory: 16Gi } } }]
              priorityClassName: urgent
