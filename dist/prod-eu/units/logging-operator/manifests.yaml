apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata:
  name: logging-operator
  namespace: logging
spec:
  interval: "1h"
  type: oci
  url: "oci://ghcr.io/kube-logging/helm-charts"
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: logging-operator
  namespace: logging
spec:
  chart:
    spec:
      chart: logging-operator
      sourceRef:
        kind: HelmRepository
        name: logging-operator
      version: "6.7.0"
  install:
    crds: CreateReplace
    remediation:
      retries: -1
  interval: "10m"
  releaseName: logging-operator
  timeout: "10m"
  upgrade:
    crds: CreateReplace
    remediation:
      retries: -1
  values:
    nodeSelector:
      pool: infra
    tolerations:
      - effect: NoSchedule
        key: pool
        value: infra
