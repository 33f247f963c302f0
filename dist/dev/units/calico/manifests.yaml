apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata:
  annotations:
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: tigera-operator
  namespace: tigera-operator
spec:
  interval: "1h"
  url: "https://docs.tigera.io/calico/charts"
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  annotations:
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: tigera-operator
  namespace: tigera-operator
spec:
  chart:
    spec:
      chart: tigera-operator
      sourceRef:
        kind: HelmRepository
        name: tigera-operator
      version: v3.32.1
  install:
    crds: CreateReplace
    remediation:
      retries: -1
  interval: "10m"
  releaseName: tigera-operator
  timeout: "10m"
  upgrade:
    crds: CreateReplace
    remediation:
      retries: -1
  values:
    goldmane:
      enabled: true
    installation:
      nodeMetricsPort: 9091
      typhaMetricsPort: 9093
    whisker:
      enabled: true
