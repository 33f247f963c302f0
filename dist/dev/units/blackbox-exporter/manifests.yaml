apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata:
  name: blackbox-exporter
  namespace: monitoring
spec:
  interval: "1h"
  url: "https://prometheus-community.github.io/helm-charts"
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: blackbox-exporter
  namespace: monitoring
spec:
  chart:
    spec:
      chart: prometheus-blackbox-exporter
      sourceRef:
        kind: HelmRepository
        name: blackbox-exporter
      version: "11.17.2"
  install:
    crds: CreateReplace
    remediation:
      retries: -1
  interval: "10m"
  releaseName: blackbox-exporter
  timeout: "10m"
  upgrade:
    crds: CreateReplace
    remediation:
      retries: -1
  values:
    config:
      modules:
        http_post_2xx:
          http:
            method: POST
            preferred_ip_protocol: ip4
          prober: http
        tcp_connect:
          prober: tcp
          tcp:
            preferred_ip_protocol: ip4
    fullnameOverride: blackbox-exporter
