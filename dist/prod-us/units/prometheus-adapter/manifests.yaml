apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    rbac.authorization.k8s.io/aggregate-to-view: "true"
  name: prometheus-adapter-metrics-reader
rules:
  - apiGroups:
      - metrics.k8s.io
    resources:
      - pods
      - nodes
    verbs:
      - get
      - list
      - watch
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata:
  name: prometheus-adapter
  namespace: monitoring
spec:
  interval: "1h"
  url: "https://prometheus-community.github.io/helm-charts"
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: prometheus-adapter
  namespace: monitoring
spec:
  chart:
    spec:
      chart: prometheus-adapter
      sourceRef:
        kind: HelmRepository
        name: prometheus-adapter
      version: "5.3.0"
  driftDetection:
    ignore:
      - paths:
          - "/spec/replicas"
        target:
          kind: "Deployment|StatefulSet"
      - paths:
          - "/webhooks"
        target:
          kind: "(Mutating|Validating)WebhookConfiguration"
      - paths:
          - "/spec/conversion"
        target:
          kind: CustomResourceDefinition
      - paths:
          - "/spec/caBundle"
          - "/spec/insecureSkipTLSVerify"
        target:
          kind: APIService
      - paths:
          - "/spec/resources"
        target:
          kind: PersistentVolumeClaim
      - paths:
          - "/spec"
        target:
          group: operator.tigera.io
      - paths:
          - ""
        target:
          kind: Job
    mode: enabled
  install:
    crds: CreateReplace
    remediation:
      retries: -1
  interval: "10m"
  releaseName: prometheus-adapter
  timeout: "10m"
  upgrade:
    crds: CreateReplace
    remediation:
      retries: -1
  values:
    logLevel: 1
    nodeSelector:
      pool: infra
    prometheus:
      port: 9090
      url: "http://kube-prometheus-stack-prometheus.monitoring.svc"
    resources:
      limits:
        memory: "2Gi"
      requests:
        cpu: "100m"
        memory: "256Mi"
    rules:
      default: true
      external:
        - metricsQuery: "sum(<<.Series>>{<<.LabelMatchers>>})"
          resources:
            overrides:
              namespace:
                resource: namespace
          seriesQuery: "{namespace!=\"\",__name__!~\"(apiserver|container|etcd|go|kube|kubelet|node|process)_.*|.*_bucket\"}"
      resource:
        cpu:
          containerLabel: container
          containerQuery: "sum by (<<.GroupBy>>) (rate(container_cpu_usage_seconds_total{<<.LabelMatchers>>,container!=\"\"}[2m]))"
          nodeQuery: "sum by (<<.GroupBy>>) (rate(node_cpu_seconds_total{<<.LabelMatchers>>,mode!~\"idle|iowait|steal\"}[2m]))"
          resources:
            overrides:
              namespace:
                resource: namespace
              node:
                resource: node
              pod:
                resource: pod
        memory:
          containerLabel: container
          containerQuery: "sum by (<<.GroupBy>>) (container_memory_working_set_bytes{<<.LabelMatchers>>,container!=\"\"})"
          nodeQuery: "sum by (<<.GroupBy>>) (node_memory_MemTotal_bytes{<<.LabelMatchers>>} - node_memory_MemAvailable_bytes{<<.LabelMatchers>>})"
          resources:
            overrides:
              namespace:
                resource: namespace
              node:
                resource: node
              pod:
                resource: pod
        window: "2m"
    tolerations:
      - effect: NoSchedule
        key: pool
        value: infra
    replicas: 1
  postRenderers:
    - kustomize:
        patches:
          - patch: |-
              # Data protection
              {"apiVersion":"v1","kind":"Any","metadata":{"name":"any","annotations":{"flotilla/protect":"default","helm.sh/resource-policy":"keep"}}}
            target:
              annotationSelector: "!flotilla/protect,helm.sh/resource-policy!=keep"
              group: ".+\\..+"
          - patch: |-
              # Data protection
              [{"op":"remove","path":"/metadata/annotations/flotilla~1protect"},{"op":"remove","path":"/metadata/annotations/helm.sh~1resource-policy"}]
            target:
              annotationSelector: "flotilla/protect=default"
              group: "admissionregistration\\.k8s\\.io|apiregistration\\.k8s\\.io|autoscaling\\.k8s\\.io|certificates\\.k8s\\.io|coordination\\.k8s\\.io|discovery\\.k8s\\.io|flowcontrol\\.apiserver\\.k8s\\.io|gateway\\.networking\\.k8s\\.io|networking\\.k8s\\.io|node\\.k8s\\.io|rbac\\.authorization\\.k8s\\.io|resource\\.k8s\\.io|scheduling\\.k8s\\.io|storage\\.k8s\\.io|cert-manager\\.io|cilium\\.io|config\\.gatekeeper\\.sh|constraints\\.gatekeeper\\.sh|external-secrets\\.io|flagger\\.app|forecastle\\.stakater\\.com|image\\.toolkit\\.fluxcd\\.io|ingress\\.v3\\.haproxy\\.org|kuma\\.io|kyverno\\.io|logging-extensions\\.banzaicloud\\.io|logging\\.banzaicloud\\.io|monitoring\\.coreos\\.com|mutations\\.gatekeeper\\.sh|networking\\.istio\\.io|notification\\.toolkit\\.fluxcd\\.io|operator\\.tigera\\.io|policies\\.kyverno\\.io|security\\.istio\\.io|source\\.toolkit\\.fluxcd\\.io|submariner\\.io|templates\\.gatekeeper\\.sh|traefik\\.io|velero\\.io"
          - patch: |-
              # Data protection
              {"apiVersion":"v1","kind":"Any","metadata":{"name":"any","annotations":{"helm.sh/resource-policy":"keep"}}}
            target:
              annotationSelector: "flotilla/protect!=false,helm.sh/resource-policy!=keep"
              kind: "Alertmanager|CustomResourceDefinition|Installation|Namespace|PersistentVolume|PersistentVolumeClaim|Prometheus|ThanosRuler"
          - patch: |-
              # Data protection
              {"apiVersion":"v1","kind":"Any","metadata":{"name":"any","annotations":{"helm.sh/resource-policy":"keep"}}}
            target:
              annotationSelector: "flotilla/protect=true"
          - patch: |-
              # Data protection
              [{"op":"add","path":"/spec/persistentVolumeClaimRetentionPolicy","value":{"whenDeleted":"Retain","whenScaled":"Retain"}}]
            target:
              annotationSelector: "flotilla/protect!=false"
              group: apps
              kind: StatefulSet
