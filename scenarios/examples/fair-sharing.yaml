# Should we turn on fair sharing? An overlay for shared-cluster.yaml.
#
#   kubecast compare shared-cluster.yaml --variant fair=fair-sharing.yaml
apiVersion: config.kueue.x-k8s.io/v1beta2
kind: Configuration
integrations: {frameworks: [batch/job]}
fairSharing:
  preemptionStrategies: [LessThanOrEqualToFinalShare, LessThanInitialShare]
