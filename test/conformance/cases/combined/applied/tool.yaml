apiVersion: v1
kind: Pod
metadata: {name: tool}
spec:
  terminationGracePeriodSeconds: 1
  nodeSelector: {kubernetes.io/hostname: big}
  containers: [{name: main, image: app, resources: {requests: {cpu: "1"}}}]
