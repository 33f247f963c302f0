apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata:
  name: x509-certificate-exporter
  namespace: monitoring
spec:
  interval: "1h"
  type: oci
  url: "oci://quay.io/enix/charts"
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: x509-certificate-exporter
  namespace: monitoring
spec:
  chart:
    spec:
      chart: x509-certificate-exporter
      sourceRef:
        kind: HelmRepository
        name: x509-certificate-exporter
      version: "4.2.0"
  install:
    crds: CreateReplace
    remediation:
      retries: -1
  interval: "10m"
  releaseName: x509-certificate-exporter
  timeout: "10m"
  upgrade:
    crds: CreateReplace
    remediation:
      retries: -1
  values:
    hostPathsExporter:
      daemonSets:
        control-plane:
          affinity:
            nodeAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                nodeSelectorTerms:
                  - matchExpressions:
                      - key: node-role.kubernetes.io/control-plane
                        operator: Exists
                  - matchExpressions:
                      - key: node-role.kubernetes.io/master
                        operator: Exists
          tolerations:
            - operator: Exists
          watchFiles:
            - "/var/lib/kubelet/pki/kubelet-client-current.pem"
          watchSpecificExtensionDirectories:
            - directory: "/etc/kubernetes/pki"
              extension: crt
            - directory: "/etc/kubernetes/pki/etcd"
              extension: crt
            - directory: "/etc/etcd/pki"
              extension: crt
        data-plane:
          watchFiles:
            - "/var/lib/kubelet/pki/kubelet-client-current.pem"
      hostPathVolumeType: DirectoryOrCreate
      nodeSelector:
        kubernetes.io/os: linux
    secretsExporter: {}
