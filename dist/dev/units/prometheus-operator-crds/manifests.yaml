apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata:
  annotations:
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: prometheus-operator-crds
  namespace: monitoring
spec:
  interval: "1h"
  url: "https://prometheus-community.github.io/helm-charts"
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  annotations:
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: prometheus-operator-crds
  namespace: monitoring
spec:
  chart:
    spec:
      chart: prometheus-operator-crds
      sourceRef:
        kind: HelmRepository
        name: prometheus-operator-crds
      version: "31.0.1"
  install:
    crds: CreateReplace
    remediation:
      retries: -1
  interval: "10m"
  postRenderers:
    - kustomize:
        patches:
          - patch: |
              apiVersion: apiextensions.k8s.io/v1
              kind: CustomResourceDefinition
              metadata:
                name: any
                annotations:
                  helm.sh/resource-policy: keep
            target:
              kind: CustomResourceDefinition
  releaseName: prometheus-operator-crds
  timeout: "10m"
  upgrade:
    crds: CreateReplace
    remediation:
      retries: -1
