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
  annotations:
    grafana-folder: Ingress
  labels:
    grafana-sighup-dashboard: default
  name: flotilla-cert-manager-dashboard
  namespace: cert-manager
data:
  flotilla-cert-manager.json: "{\"uid\":\"flotilla-cert-manager\",\"title\":\"Certificates\",\"tags\":[\"flotilla\"],\"schemaVersion\":39,\"time\":{\"from\":\"now-6h\",\"to\":\"now\"},\"panels\":[{\"id\":1,\"type\":\"timeseries\",\"title\":\"Time left\",\"gridPos\":{\"x\":0,\"y\":0,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"s\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"min by (exported_namespace, name) (certmanager_certificate_expiration_timestamp_seconds > 0) - time()\"}]},{\"id\":2,\"type\":\"timeseries\",\"title\":\"Ready\",\"gridPos\":{\"x\":12,\"y\":0,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"min by (exported_namespace, name) (certmanager_certificate_ready_status{condition=\\\"True\\\"})\"}]},{\"id\":3,\"type\":\"timeseries\",\"title\":\"Cluster issuers that are ready\",\"gridPos\":{\"x\":0,\"y\":8,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"min by (name) (certmanager_clusterissuer_ready_status{condition=\\\"True\\\"})\"}]},{\"id\":4,\"type\":\"timeseries\",\"title\":\"ACME requests\",\"gridPos\":{\"x\":12,\"y\":8,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"reqps\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (host, status) (rate(certmanager_http_acme_client_request_count[5m]))\"}]},{\"id\":5,\"type\":\"timeseries\",\"title\":\"Errors a second\",\"gridPos\":{\"x\":0,\"y\":16,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (controller) (rate(certmanager_controller_sync_error_count[5m]))\"}]},{\"id\":6,\"type\":\"timeseries\",\"title\":\"CPU cores\",\"gridPos\":{\"x\":12,\"y\":16,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (pod) (rate(container_cpu_usage_seconds_total{namespace=\\\"cert-manager\\\",pod=~\\\".+\\\",container!=\\\"\\\"}[5m]))\"}]},{\"id\":7,\"type\":\"timeseries\",\"title\":\"Memory\",\"gridPos\":{\"x\":0,\"y\":24,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"bytes\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (pod) (container_memory_working_set_bytes{namespace=\\\"cert-manager\\\",pod=~\\\".+\\\",container!=\\\"\\\"})\"}]},{\"id\":8,\"type\":\"timeseries\",\"title\":\"Restarts in an hour\",\"gridPos\":{\"x\":12,\"y\":24,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (pod) (increase(kube_pod_container_status_restarts_total{namespace=\\\"cert-manager\\\",pod=~\\\".+\\\",container!=\\\"\\\"}[1h]))\"}]}]}"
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
