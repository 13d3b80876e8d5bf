# A success policy ends an Indexed Job early and deletes the other pods, which do not count as failed. Each index has
# a backoff of its own, and passing maxFailedIndexes fails the Job.
apiVersion: kubecast/v1
kind: Scenario
metadata: {name: job-success-policy-and-failed-indexes, annotations: {conformance/checkpoints: 9s 18s 25s 42s}}
---
apiVersion: v1
kind: Node
metadata: {name: worker}
status: {allocatable: {cpu: "64", memory: 256Gi}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: first-wins}
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 1
  successPolicy: {rules: [{succeededCount: 2}]}
  template:
    metadata: {labels: {app: first-wins}, annotations: {kubecast/duration: 6s}}
    spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: retried}
spec:
  completionMode: Indexed
  completions: 5
  parallelism: 2
  backoffLimitPerIndex: 1
  maxFailedIndexes: 2
  template:
    metadata: {labels: {app: retried}, annotations: {kubecast/duration: 6s, kubecast/exit-code: "1"}}
    spec: {restartPolicy: Never, terminationGracePeriodSeconds: 1, containers: [{name: main, image: busybox}]}
