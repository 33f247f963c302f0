apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata:
  name: haproxy-ingress
  namespace: ingress-haproxy
spec:
  interval: "1h"
  url: "https://haproxytech.github.io/helm-charts"
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: haproxy-ingress
  namespace: ingress-haproxy
spec:
  chart:
    spec:
      chart: kubernetes-ingress
      sourceRef:
        kind: HelmRepository
        name: haproxy-ingress
      version: "1.52.1"
  install:
    crds: CreateReplace
    remediation:
      retries: -1
  interval: "10m"
  releaseName: haproxy-ingress
  timeout: "10m"
  upgrade:
    crds: CreateReplace
    remediation:
      retries: -1
  values:
    controller:
      config:
        ssl-redirect-code: "301"
        ssl-redirect-port: "443"
      ingressClass: haproxy
      ingressClassResource:
        name: haproxy
      kind: DaemonSet
      logging:
        traffic:
          address: stdout
          facility: daemon
          format: raw
          level: info
      pprof:
        enabled: false
      service:
        enablePorts:
          admin: false
          quic: false
          stat: false
        externalTrafficPolicy: Local
        nodePorts:
          http: 30080
          https: 30443
        type: NodePort
    crdjob: {}
    fullnameOverride: haproxy-ingress
