apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata:
  annotations:
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: minio-logging
  namespace: logging
spec:
  interval: "1h"
  url: "https://charts.min.io"
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  annotations:
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: minio-logging
  namespace: logging
spec:
  chart:
    spec:
      chart: minio
      sourceRef:
        kind: HelmRepository
        name: minio-logging
      version: "5.4.0"
  install:
    crds: CreateReplace
    remediation:
      retries: -1
  interval: "10m"
  postRenderers:
    - kustomize:
        patches:
          - patch: |
              apiVersion: v1
              kind: ConfigMap
              metadata:
                name: minio-logging
              data:
                initialize: |
                  set -eu
                  config=$(dirname "$0")
                  mc() { command mc --config-dir "${MC_CONFIG_DIR:-/etc/minio/mc}" "$@"; }
                  connect() {
                    printf '%s\n%s\n' "$(cat "$config/rootUser")" "$(cat "$config/rootPassword")" |
                      mc alias set store "http://$MINIO_ENDPOINT:$MINIO_PORT"
                  }
                  tries=0
                  until connect; do
                    tries=$((tries + 1))
                    [ "$tries" -lt 60 ]
                    sleep 5
                  done
                  mc mb --ignore-existing store/errors
                  echo '{"Rules":[{"ID":"expiry","Status":"Enabled","Expiration":{"Days":7}}]}' | mc ilm rule import store/errors
            target:
              kind: ConfigMap
              name: minio-logging
  releaseName: minio-logging
  timeout: "10m"
  upgrade:
    crds: CreateReplace
    remediation:
      retries: 3
  values:
    affinity:
      podAntiAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
          - podAffinityTerm:
              labelSelector:
                matchLabels:
                  app: minio
                  release: minio-logging
              topologyKey: kubernetes.io/hostname
            weight: 100
    buckets:
      - name: errors
    drivesPerNode: 2
    existingSecret: minio-logging-root
    fullnameOverride: minio-logging
    image:
      repository: docker.io/pgsty/minio
      tag: RELEASE.2026-08-04T00-00-00Z
    mcImage:
      repository: docker.io/pgsty/mc
      tag: RELEASE.2026-09-16T00-00-00Z
    mode: distributed
    nodeSelector:
      pool: infra
    persistence:
      size: "20Gi"
    postJob:
      nodeSelector:
        pool: infra
      securityContext:
        enabled: true
      tolerations:
        - effect: NoSchedule
          key: pool
          value: infra
    replicas: 3
    resources:
      requests:
        cpu: "100m"
        memory: "512Mi"
    serviceAccount:
      name: minio-logging
    tolerations:
      - effect: NoSchedule
        key: pool
        value: infra
    users: []
