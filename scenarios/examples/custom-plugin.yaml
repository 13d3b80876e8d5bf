# How much waiting would a scheduler of our own save by starting the shortest pods first?
#
# Ten nodes are about 90% busy. The second command loads a queue-order plugin and has the scheduler use it: the mean
# wait falls, and the longest pods pay for it.
#   kubecast run custom-plugin.yaml
#   kubecast run custom-plugin.yaml --plugin shortest-first.mjs --set 'KubeSchedulerConfiguration.profiles[0].plugins.queueSort.enabled[0].name=ShortestFirst'
apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
profiles:
  - plugins:
      queueSort:
        disabled: [{name: "*"}]
        enabled: [{name: PrioritySort}]
---
apiVersion: kubecast/v1
kind: NodePool
metadata: {name: workers}
spec:
  count: 10
  template:
    status: {allocatable: {cpu: 16, memory: 64Gi}}
---
apiVersion: kubecast/v1
kind: Arrivals
metadata: {name: tasks}
spec:
  interval: exponential(100s)
  count: 20000
  templates:
    - object:
        apiVersion: v1
        kind: Pod
        metadata: {annotations: {kubecast/duration: exponential(30m)}}
        spec:
          restartPolicy: Never
          containers: [{name: main, image: task, resources: {requests: {cpu: 8, memory: 16Gi}}}]
