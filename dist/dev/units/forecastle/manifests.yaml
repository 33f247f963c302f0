apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata:
  name: forecastle
  namespace: forecastle
spec:
  interval: "1h"
  url: "https://stakater.github.io/stakater-charts"
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: forecastle
  namespace: forecastle
spec:
  chart:
    spec:
      chart: forecastle
      sourceRef:
        kind: HelmRepository
        name: forecastle
      version: "2.0.0"
  install:
    crds: CreateReplace
    remediation:
      retries: -1
  interval: "10m"
  releaseName: forecastle
  timeout: "10m"
  upgrade:
    crds: CreateReplace
    remediation:
      retries: -1
  values:
    forecastle:
      config:
        crdEnabled: true
        namespaceSelector:
          any: true
          matchNames: []
        title: Directory
      deployment: {}
