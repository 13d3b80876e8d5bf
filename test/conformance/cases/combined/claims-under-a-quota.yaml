# A StatefulSet's claims count toward a storage quota, and the pod whose claim is refused is not created.
# Services count as load balancers and by their node ports.
apiVersion: kubecast/v1
kind: Scenario
metadata:
  name: claims-under-a-quota
  annotations: {conformance/checkpoints: 8s, conformance/ties: any-node}
---
apiVersion: v1
kind: Namespace
metadata: {name: shop}
---
apiVersion: v1
kind: LimitRange
metadata: {name: sizes, namespace: shop}
spec:
  limits: [{type: PersistentVolumeClaim, min: {storage: 1Gi}, max: {storage: 20Gi}}]
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: disks, namespace: shop}
spec:
  hard:
    requests.storage: 25Gi
    persistentvolumeclaims: "9"
    fast.storageclass.storage.k8s.io/requests.storage: 1Ti
    services.loadbalancers: "1"
    services.nodeports: "9"
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db, namespace: shop}
spec:
  replicas: 3
  podManagementPolicy: Parallel
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      containers: [{name: main, image: app}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], storageClassName: fast, resources: {requests: {storage: 10Gi}}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: huge, namespace: shop, annotations: {kubecast/at: 3s}}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 30Gi}}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: extra, namespace: shop, annotations: {kubecast/at: 3s}}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 6Gi}}}
---
apiVersion: v1
kind: Service
metadata: {name: front, namespace: shop, annotations: {kubecast/at: 4s}}
spec: {type: LoadBalancer, ports: [{name: http, port: 80}, {name: https, port: 443}]}
---
apiVersion: v1
kind: Service
metadata: {name: back, namespace: shop, annotations: {kubecast/at: 5s}}
spec: {type: LoadBalancer, ports: [{port: 80}]}
