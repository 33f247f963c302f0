apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata:
  annotations:
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: cert-manager
  namespace: cert-manager
spec:
  interval: "1h"
  url: "https://charts.jetstack.io"
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  annotations:
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: cert-manager
  namespace: cert-manager
spec:
  chart:
    spec:
      chart: cert-manager
      sourceRef:
        kind: HelmRepository
        name: cert-manager
      version: v1.21.1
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
  releaseName: cert-manager
  timeout: "10m"
  upgrade:
    crds: CreateReplace
    remediation:
      retries: -1
  values:
    cainjector:
      nodeSelector:
        pool: infra
      tolerations:
        - effect: NoSchedule
          key: pool
          value: infra
    crds:
      enabled: true
    nodeSelector:
      pool: infra
    startupapicheck:
      nodeSelector:
        pool: infra
      tolerations:
        - effect: NoSchedule
          key: pool
          value: infra
    tolerations:
      - effect: NoSchedule
        key: pool
        value: infra
    webhook:
      nodeSelector:
        pool: infra
      tolerations:
        - effect: NoSchedule
          key: pool
          value: infra
