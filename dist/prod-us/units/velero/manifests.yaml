apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata:
  name: velero
  namespace: velero
spec:
  interval: "1h"
  url: "https://vmware-tanzu.github.io/helm-charts"
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: velero
  namespace: velero
spec:
  chart:
    spec:
      chart: velero
      sourceRef:
        kind: HelmRepository
        name: velero
      version: "12.1.0"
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
  releaseName: velero
  timeout: "10m"
  upgrade:
    crds: CreateReplace
    remediation:
      retries: -1
  values:
    configuration:
      backupStorageLocation:
        - bucket: example-backups
          config:
            region: eu-west-1
          default: true
          name: default
          prefix: prod-us
          provider: aws
      defaultVolumesToFsBackup: true
      repositoryMaintenanceJob:
        repositoryConfigData:
          global:
            loadAffinity:
              - nodeSelector:
                  matchLabels:
                    pool: infra
      extraEnvVars:
        - name: HOME
          value: "/home/velero"
    credentials:
      existingSecret: velero-cloud-credentials
      useSecret: true
    deployNodeAgent: true
    extraObjects:
      - apiVersion: v1
        kind: Secret
        metadata:
          name: velero-cloud-credentials
          namespace: velero
        stringData:
          cloud: |
            [default]
            aws_access_key_id={{ .Values.fleetAccessKey }}
            aws_secret_access_key={{ .Values.fleetSecretKey }}
    initContainers:
      - image: "docker.io/velero/velero-plugin-for-aws:v1.14.1"
        name: velero-plugin-for-aws
        resources:
          requests:
            cpu: "10m"
            memory: "32Mi"
        volumeMounts:
          - mountPath: "/target"
            name: plugins
    nodeAgent:
      tolerations:
        - effect: NoSchedule
          key: pool
          value: infra
      resources:
        requests:
          cpu: "100m"
          memory: "100Mi"
    nodeSelector:
      pool: infra
    snapshotsEnabled: false
    tolerations:
      - effect: NoSchedule
        key: pool
        value: infra
    upgradeCRDs: false
    resources:
      requests:
        cpu: "100m"
        memory: "256Mi"
    podSecurityContext:
      runAsNonRoot: true
      runAsUser: 1000
      fsGroup: 2000
    containerSecurityContext:
      allowPrivilegeEscalation: false
    extraVolumes:
      - name: writable
        emptyDir: {}
    extraVolumeMounts:
      - name: writable
        mountPath: "/home/velero"
  valuesFrom:
    - kind: Secret
      name: backup-bucket
      targetPath: fleetAccessKey
      valuesKey: access-key
    - kind: Secret
      name: backup-bucket
      targetPath: fleetSecretKey
      valuesKey: secret-key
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
