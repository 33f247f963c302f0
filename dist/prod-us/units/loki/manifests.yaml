apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata:
  annotations:
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: loki-distributed
  namespace: logging
spec:
  interval: "1h"
  url: "https://grafana-community.github.io/helm-charts"
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  annotations:
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: loki-distributed
  namespace: logging
spec:
  chart:
    spec:
      chart: loki
      sourceRef:
        kind: HelmRepository
        name: loki-distributed
      version: "18.11.0"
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
  releaseName: loki-distributed
  timeout: "10m"
  upgrade:
    crds: CreateReplace
    remediation:
      retries: -1
  values:
    backend:
      replicas: 0
    chunksCache:
      enabled: false
    compactor:
      persistence:
        claims:
          - accessModes:
              - ReadWriteOnce
            name: data
            size: "10Gi"
        enabled: true
      replicas: 1
      resources:
        limits:
          cpu: "500m"
          memory: "1024Mi"
        requests:
          cpu: "100m"
          memory: "128Mi"
    defaults:
      extraEnv:
        - name: AWS_ACCESS_KEY_ID
          valueFrom:
            secretKeyRef:
              key: accessKeyId
              name: logs-bucket
        - name: AWS_SECRET_ACCESS_KEY
          valueFrom:
            secretKeyRef:
              key: secretAccessKey
              name: logs-bucket
      nodeSelector:
        pool: infra
      tolerations:
        - effect: NoSchedule
          key: pool
          value: infra
    deploymentMode: Distributed
    distributor:
      resources:
        limits:
          cpu: "500m"
          memory: "1024Mi"
        requests:
          cpu: "100m"
          memory: "128Mi"
      replicas: 1
    fullnameOverride: loki-distributed
    gateway:
      deploymentStrategy:
        rollingUpdate:
          maxSurge: 0
          maxUnavailable: 1
      metrics:
        enabled: false
      nginxConfig:
        clientMaxBodySize: "16M"
      resources:
        limits:
          cpu: "500m"
          memory: "1024Mi"
        requests:
          cpu: "100m"
          memory: "128Mi"
      replicas: 1
    indexGateway:
      resources:
        limits:
          cpu: "500m"
          memory: "1024Mi"
        requests:
          cpu: "100m"
          memory: "128Mi"
      replicas: 1
    ingester:
      persistence:
        claims:
          - accessModes:
              - ReadWriteOnce
            name: data
            size: "10Gi"
        enabled: true
      resources:
        limits:
          cpu: "500m"
          memory: "1024Mi"
        requests:
          cpu: "100m"
          memory: "128Mi"
      zoneAwareReplication:
        enabled: false
      replicas: 1
    loki:
      analytics:
        reporting_enabled: false
      auth_enabled: false
      compactor:
        delete_request_store: s3
        retention_enabled: true
      extraMemberlistConfig:
        cluster_label: loki-distributed
      limits_config:
        allow_structured_metadata: true
        deletion_mode: disabled
        retention_period: "720h"
      schemaConfig:
        configs:
          - from: "2020-10-24"
            index:
              period: "24h"
              prefix: index_
            object_store: s3
            schema: v13
            store: tsdb
      storage:
        bucketNames:
          chunks: example-logs-prod-us
        s3:
          endpoint: s3.us-east-2.amazonaws.com
          insecure: false
          region: us-east-2
          s3ForcePathStyle: true
        type: s3
      commonConfig:
        replication_factor: 1
    lokiCanary:
      enabled: false
    memcached:
      enabled: false
    monitoring:
      alerts:
        enabled: true
      dashboards:
        annotations:
          grafana-folder: Logging
        enabled: true
        labels:
          grafana-sighup-dashboard: default
        loki-bloom-build:
          enabled: false
        loki-bloom-gateway:
          enabled: false
        loki-deletion:
          enabled: false
        loki-logs:
          enabled: false
        loki-mixin-recording-rules:
          enabled: false
        loki-thanos-object-storage:
          enabled: false
      rules:
        enabled: true
    querier:
      resources:
        limits:
          cpu: "500m"
          memory: "1024Mi"
        requests:
          cpu: "100m"
          memory: "128Mi"
      replicas: 1
    queryFrontend:
      resources:
        limits:
          cpu: "500m"
          memory: "1024Mi"
        requests:
          cpu: "100m"
          memory: "128Mi"
      replicas: 1
    queryScheduler:
      resources:
        limits:
          cpu: "500m"
          memory: "1024Mi"
        requests:
          cpu: "100m"
          memory: "128Mi"
      replicas: 1
    rbac:
      namespaced: true
    read:
      replicas: 0
    resultsCache:
      enabled: false
    ruler:
      enabled: false
    sidecar:
      rules:
        enabled: false
    test:
      enabled: false
    write:
      replicas: 0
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
