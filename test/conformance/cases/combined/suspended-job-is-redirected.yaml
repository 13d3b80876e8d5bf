# A Job that has never run may be given a node selector while suspended. Its completions may change only if it is
# Indexed, together with its parallelism. A change of env alone rolls a Deployment.
apiVersion: kubecast/v1
kind: Scenario
metadata:
  name: suspended-job-is-redirected
  annotations: {conformance/checkpoints: 9s}
spec:
  timeline:
    - at: 2s
      kubectl: >-
        patch job held -p '{"spec":{"template":{"spec":{"nodeSelector":{"kubernetes.io/hostname":"small"}}}}}'
    - at: 4s
      kubectl: >-
        patch job held -p '{"spec":{"suspend":false}}'
    - at: 3s
      kubectl: >-
        patch job plain -p '{"spec":{"parallelism":3,"completions":3}}'
    - at: 3s
      kubectl: >-
        patch job elastic -p '{"spec":{"parallelism":3,"completions":3}}'
    - at: 5s
      kubectl: >-
        patch deployment web -p '{"spec":{"template":{"spec":{"containers":[{"name":"main","env":[{"name":"A","value":"b"}]}]}}}}'
---
apiVersion: v1
kind: Node
metadata: {name: big}
status: {allocatable: {cpu: "16", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: small}
status: {allocatable: {cpu: "2", memory: 32Gi}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: held}
spec:
  parallelism: 1
  completions: 1
  suspend: true
  template:
    metadata: {labels: {app: held}, annotations: {kubecast/duration: 10m}}
    spec:
      terminationGracePeriodSeconds: 1
      restartPolicy: Never
      containers: [{name: main, image: app, resources: {requests: {cpu: "1"}}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: plain}
spec:
  parallelism: 2
  completions: 2
  template:
    metadata: {labels: {app: plain}, annotations: {kubecast/duration: 10m}}
    spec:
      terminationGracePeriodSeconds: 1
      restartPolicy: Never
      nodeSelector: {kubernetes.io/hostname: big}
      containers: [{name: main, image: app, resources: {requests: {cpu: "1"}}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: elastic}
spec:
  parallelism: 2
  completions: 2
  completionMode: Indexed
  template:
    metadata: {labels: {app: elastic}, annotations: {kubecast/duration: 10m}}
    spec:
      terminationGracePeriodSeconds: 1
      restartPolicy: Never
      nodeSelector: {kubernetes.io/hostname: big}
      containers: [{name: main, image: app, resources: {requests: {cpu: "1"}}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      terminationGracePeriodSeconds: 60
      nodeSelector: {kubernetes.io/hostname: big}
      containers: [{name: main, image: app, resources: {requests: {cpu: "1"}}}]
