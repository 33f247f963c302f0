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
apiVersion: v1
kind: ConfigMap
metadata:
  labels:
    grafana-sighup-dashboard: default
  name: flotilla-cert-manager-dashboard
  namespace: cert-manager
data:
  flotilla-cert-manager.json: "{\"uid\":\"flotilla-cert-manager\",\"title\":\"Certificates\",\"tags\":[\"flotilla\"],\"schemaVersion\":39,\"time\":{\"from\":\"now-6h\",\"to\":\"now\"},\"panels\":[{\"id\":1,\"type\":\"timeseries\",\"title\":\"Time left\",\"gridPos\":{\"x\":0,\"y\":0,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"s\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"min by (exported_namespace, name) (certmanager_certificate_expiration_timestamp_seconds > 0) - time()\"}]},{\"id\":2,\"type\":\"timeseries\",\"title\":\"Ready\",\"gridPos\":{\"x\":12,\"y\":0,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"min by (exported_namespace, name) (certmanager_certificate_ready_status{condition=\\\"True\\\"})\"}]}]}"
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
