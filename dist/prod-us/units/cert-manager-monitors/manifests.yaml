apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: cert-manager
  namespace: cert-manager
spec:
  podMetricsEndpoints:
    - port: http-metrics
  selector:
    matchLabels:
      app.kubernetes.io/instance: cert-manager
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: cert-manager
  namespace: cert-manager
spec:
  groups:
    - name: cert-manager
      rules:
        - alert: CertificateNotReady
          annotations:
            summary: "Certificate {{ $labels.exported_namespace }}/{{ $labels.name }} has not been issued for an hour."
          expr: "certmanager_certificate_ready_status{condition=\"True\"} == 0"
          for: "1h"
          labels:
            severity: warning
