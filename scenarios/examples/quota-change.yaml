# Does capping what research may borrow hurt any queue? An overlay for shared-cluster.yaml.
#
#   kubecast compare shared-cluster.yaml --variant change=quota-change.yaml --assert 'delta.by.queue.*.wait.p95 < 10m'
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: research}
spec:
  cohortName: company
  namespaceSelector: {}
  preemption: {reclaimWithinCohort: Any}
  resourceGroups:
    - coveredResources: [nvidia.com/gpu]
      flavors:
        - {name: h100, resources: [{name: nvidia.com/gpu, nominalQuota: 96, borrowingLimit: 64}]}
