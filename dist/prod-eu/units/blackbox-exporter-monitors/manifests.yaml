apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: blackbox-exporter
  namespace: monitoring
spec:
  endpoints:
    - port: http
  selector:
    matchLabels:
      app.kubernetes.io/instance: blackbox-exporter
---
apiVersion: v1
kind: ConfigMap
metadata:
  labels:
    grafana-sighup-dashboard: default
  name: flotilla-blackbox-exporter-dashboard
  namespace: monitoring
data:
  flotilla-blackbox-exporter.json: "{\"uid\":\"flotilla-blackbox-exporter\",\"title\":\"Probes\",\"tags\":[\"flotilla\"],\"schemaVersion\":39,\"time\":{\"from\":\"now-6h\",\"to\":\"now\"},\"panels\":[{\"id\":1,\"type\":\"timeseries\",\"title\":\"Success\",\"gridPos\":{\"x\":0,\"y\":0,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"min by (instance) (probe_success)\"}]},{\"id\":2,\"type\":\"timeseries\",\"title\":\"Duration\",\"gridPos\":{\"x\":12,\"y\":0,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"s\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"max by (instance) (probe_duration_seconds)\"}]},{\"id\":3,\"type\":\"timeseries\",\"title\":\"HTTP status\",\"gridPos\":{\"x\":0,\"y\":8,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"max by (instance) (probe_http_status_code)\"}]},{\"id\":4,\"type\":\"timeseries\",\"title\":\"Time left of the certificate\",\"gridPos\":{\"x\":12,\"y\":8,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"s\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"min by (instance) (probe_ssl_earliest_cert_expiry) - time()\"}]}]}"
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: blackbox-exporter
  namespace: monitoring
spec:
  groups:
    - name: blackbox-exporter
      rules:
        - alert: ProbeFailing
          annotations:
            summary: "The probe of {{ $labels.instance }} fails."
          expr: "probe_success == 0"
          for: "10m"
          labels:
            severity: critical
