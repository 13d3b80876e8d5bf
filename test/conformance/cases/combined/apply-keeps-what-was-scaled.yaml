# A second apply drops the node selector and the quota entry that only the first stated, and keeps the replicas that
# scale set. set image on a pod restarts nothing.
apiVersion: kubecast/v1
kind: Scenario
metadata:
  name: apply-keeps-what-was-scaled
  annotations: {conformance/checkpoints: 22s 40s}
spec:
  timeline:
    - {at: 1s, kubectl: "apply -f applied/first.yaml"}
    - {at: 8s, kubectl: "create -f applied/tool.yaml"}
    - {at: 13s, kubectl: "scale deployment web --replicas=2"}
    - {at: 25s, kubectl: "apply -f applied/second.yaml"}
    - {at: 31s, kubectl: "set image pod/tool main=other"}
---
apiVersion: v1
kind: Node
metadata: {name: big}
status: {allocatable: {cpu: "32", memory: 32Gi}}
---
apiVersion: v1
kind: Node
metadata: {name: small}
status: {allocatable: {cpu: "2", memory: 32Gi}}
