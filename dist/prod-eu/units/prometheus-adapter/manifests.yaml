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
