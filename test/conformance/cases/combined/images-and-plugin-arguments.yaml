# A cached image outweighs a little free room but not a lot. Ignored extended resources need not fit. Listed default
# constraints bind a Service's pods.
apiVersion: kubecast/v1
kind: Scenario
metadata:
  name: images-and-plugin-arguments
  annotations: {conformance/checkpoints: 14s, conformance/messages: "true"}
---
apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
profiles:
  - schedulerName: default-scheduler
    pluginConfig:
      - name: NodeResourcesFit
        args: {ignoredResources: [example.com/seat], ignoredResourceGroups: [vendor.com]}
      - name: PodTopologySpread
        args:
          defaultingType: List
          defaultConstraints: [{topologyKey: topology.kubernetes.io/zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule}]
---
apiVersion: v1
kind: Node
metadata: {name: cached, labels: {topology.kubernetes.io/zone: a}}
status:
  allocatable: {cpu: "4", memory: 16Gi}
  images:
    - {names: ["model:latest"], sizeBytes: 1048576000}
    - {names: ["tool:v1"], sizeBytes: 104857600}
---
apiVersion: v1
kind: Node
metadata: {name: roomy, labels: {topology.kubernetes.io/zone: b}}
status: {allocatable: {cpu: "32", memory: 128Gi}}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec: {selector: {app: web}, ports: [{port: 80}]}
---
apiVersion: v1
kind: Pod
metadata: {name: small-image, annotations: {kubecast/at: 1s}}
spec:
  containers: [{name: main, image: "tool:v1", resources: {requests: {cpu: "1", memory: 4Gi}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: large-image-1, annotations: {kubecast/at: 2s}}
spec:
  containers: [{name: main, image: "model", resources: {requests: {cpu: "1", memory: 4Gi}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: large-image-2, annotations: {kubecast/at: 3s}}
spec:
  containers: [{name: main, image: "model", resources: {requests: {cpu: "1", memory: 4Gi}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: large-image-3, annotations: {kubecast/at: 4s}}
spec:
  containers: [{name: main, image: "model", resources: {requests: {cpu: "1", memory: 4Gi}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: ignored-by-name, annotations: {kubecast/at: 5s}}
spec:
  containers: [{name: main, image: "app", resources: {limits: {example.com/seat: "1"}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: ignored-by-group, annotations: {kubecast/at: 6s}}
spec:
  containers: [{name: main, image: "app", resources: {limits: {vendor.com/card: "1"}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: web-0, labels: {app: web}, annotations: {kubecast/at: 7s}}
spec:
  containers: [{name: main, image: "app", resources: {requests: {cpu: "5"}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: web-1, labels: {app: web}, annotations: {kubecast/at: 8s}}
spec:
  containers: [{name: main, image: "app", resources: {requests: {cpu: "5"}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: not-ignored, annotations: {kubecast/at: 10s}}
spec:
  containers: [{name: main, image: "app", resources: {limits: {example.com/desk: "1"}}}]
