apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata:
  annotations:
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: kyverno
  namespace: kyverno
spec:
  interval: "1h"
  url: "https://kyverno.github.io/kyverno"
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  annotations:
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: kyverno
  namespace: kyverno
spec:
  chart:
    spec:
      chart: kyverno
      sourceRef:
        kind: HelmRepository
        name: kyverno
      version: "3.9.0"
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
  releaseName: kyverno
  timeout: "10m"
  upgrade:
    crds: CreateReplace
    remediation:
      retries: -1
  values:
    admissionController:
      replicas: 3
    backgroundController:
      replicas: 2
    cleanupController:
      replicas: 2
    config:
      webhooks:
        namespaceSelector:
          matchExpressions:
            - key: kubernetes.io/metadata.name
              operator: NotIn
              values:
                - cert-manager
                - flux-system
                - forecastle
                - ingress-haproxy
                - kube-system
                - kyverno
                - logging
                - monitoring
                - velero
    fullnameOverride: kyverno
    global:
      nodeSelector:
        pool: infra
      tolerations:
        - effect: NoSchedule
          key: pool
          value: infra
    reportsController:
      replicas: 2
