# Under backoffLimitPerIndex a deleted pod stays, as Failed, until its index has waited out its backoff and has a new pod.
# Deleting the Job lets it go at once.
apiVersion: kubecast/v1
kind: Scenario
metadata:
  name: deleted-pod-waits-for-its-index
  annotations: {conformance/checkpoints: 8s 20s}
spec:
  timeline:
    - {at: 3s, kubectl: delete pods --all --wait=false}
    - {at: 10s, kubectl: delete job dropped --wait=false}
---
apiVersion: v1
kind: Node
metadata: {name: worker}
status: {allocatable: {cpu: "8", memory: 32Gi}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: retried}
spec:
  completionMode: Indexed
  completions: 2
  parallelism: 2
  backoffLimitPerIndex: 1
  template:
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 2
      containers: [{name: main, image: app}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: dropped}
spec:
  completionMode: Indexed
  completions: 1
  backoffLimitPerIndex: 1
  template:
    spec:
      restartPolicy: Never
      terminationGracePeriodSeconds: 0
      containers: [{name: main, image: app}]
