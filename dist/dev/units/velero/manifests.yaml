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
          prefix: dev
          provider: aws
      defaultVolumesToFsBackup: true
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
        volumeMounts:
          - mountPath: "/target"
            name: plugins
    nodeAgent: {}
    snapshotsEnabled: false
    upgradeCRDs: false
  valuesFrom:
    - kind: Secret
      name: backup-bucket
      targetPath: fleetAccessKey
      valuesKey: access-key
    - kind: Secret
      name: backup-bucket
      targetPath: fleetSecretKey
      valuesKey: secret-key
