apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: logging-operator
  namespace: logging
spec:
  endpoints:
    - port: http
  selector:
    matchLabels:
      app.kubernetes.io/instance: logging-operator
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: fluentd
  namespace: logging
spec:
  endpoints:
    - path: "/metrics"
      port: http-metrics
  selector:
    matchLabels:
      app.kubernetes.io/managed-by: infra
      app.kubernetes.io/name: fluentd
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: fluentbit
  namespace: logging
spec:
  endpoints:
    - path: "/api/v1/metrics/prometheus"
      port: http-metrics
  selector:
    matchLabels:
      app.kubernetes.io/managed-by: infra
      app.kubernetes.io/name: fluentbit
---
apiVersion: v1
kind: ConfigMap
metadata:
  labels:
    grafana-sighup-dashboard: default
  name: flotilla-logging-operator-dashboard
  namespace: logging
data:
  flotilla-logging-operator.json: "{\"uid\":\"flotilla-logging-operator\",\"title\":\"Logs: Fluentd\",\"tags\":[\"flotilla\"],\"schemaVersion\":39,\"time\":{\"from\":\"now-6h\",\"to\":\"now\"},\"panels\":[{\"id\":1,\"type\":\"timeseries\",\"title\":\"Records a second\",\"gridPos\":{\"x\":0,\"y\":0,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (plugin_id) (rate(fluentd_output_status_emit_records[5m]))\"}]},{\"id\":2,\"type\":\"timeseries\",\"title\":\"Buffered\",\"gridPos\":{\"x\":12,\"y\":0,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"bytes\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (plugin_id) (fluentd_output_status_buffer_total_bytes)\"}]},{\"id\":3,\"type\":\"timeseries\",\"title\":\"Errors a second\",\"gridPos\":{\"x\":0,\"y\":8,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (plugin_id) (rate(fluentd_output_status_num_errors[5m]))\"}]},{\"id\":4,\"type\":\"timeseries\",\"title\":\"Wait before the next try\",\"gridPos\":{\"x\":12,\"y\":8,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"s\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"max by (plugin_id) (fluentd_output_status_retry_wait)\"}]}]}"
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: logging-operator
  namespace: logging
spec:
  groups:
    - name: logging-operator
      rules:
        - alert: FluentdOutputFailing
          annotations:
            summary: "Fluentd cannot deliver to {{ $labels.plugin_id }}, and is filling its buffer."
          expr: "max by (namespace, pod, plugin_id) (fluentd_output_status_retry_wait) > 0"
          for: "15m"
          labels:
            severity: warning
