apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata:
  annotations:
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: calico-crds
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
  name: calico-crds
  namespace: tigera-operator
spec:
  chart:
    spec:
      chart: crd.projectcalico.org.v1
      sourceRef:
        kind: HelmRepository
        name: calico-crds
      version: v3.32.1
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
  releaseName: calico-crds
  timeout: "10m"
  upgrade:
    crds: CreateReplace
    remediation:
      retries: -1
