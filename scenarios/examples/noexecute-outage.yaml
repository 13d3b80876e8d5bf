# What does a NoExecute taint on a whole zone do to our services?
#
# Zone b is tainted for half an hour. `web` moves to the other zones at once. `cache` tolerates the taint for two
# minutes. `ledger` can run only in zone b, so it is down until the taint goes.
#   kubecast run noexecute-outage.yaml --assert 'by.service["default/web"].secondsDown == 0'
#   kubecast get pods -o wide -f noexecute-outage.yaml --at 11m
apiVersion: kubecast/v1
kind: Scenario
metadata: {name: noexecute-outage}
spec:
  until: 1h
  timeline:
    - {at: 10m, kubectl: "taint node -l topology.kubernetes.io/zone=b outage=power:NoExecute"}
    - {at: 40m, kubectl: "taint node -l topology.kubernetes.io/zone=b outage-"}
---
apiVersion: kubecast/v1
kind: NodePool
metadata: {name: general}
spec:
  count: 6
  topology:
    - {label: topology.kubernetes.io/zone, values: [a, b, c]}
  template:
    status: {allocatable: {cpu: 8, memory: 32Gi}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, annotations: {kubecast/startup: 20s}}
spec:
  replicas: 9
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
        - {name: main, image: web, resources: {requests: {cpu: 1, memory: 2Gi}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: cache, annotations: {kubecast/startup: 1m}}
spec:
  replicas: 3
  selector: {matchLabels: {app: cache}}
  template:
    metadata: {labels: {app: cache}}
    spec:
      tolerations:
        - {key: outage, operator: Exists, effect: NoExecute, tolerationSeconds: 120}
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - {topologyKey: topology.kubernetes.io/zone, labelSelector: {matchLabels: {app: cache}}}
      containers:
        - {name: main, image: cache, resources: {requests: {cpu: 2, memory: 8Gi}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: ledger, annotations: {kubecast/startup: 45s}}
spec:
  replicas: 2
  selector: {matchLabels: {app: ledger}}
  template:
    metadata: {labels: {app: ledger}}
    spec:
      nodeSelector: {topology.kubernetes.io/zone: b}
      containers:
        - {name: main, image: ledger, resources: {requests: {cpu: 2, memory: 4Gi}}}
