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
  annotations:
    grafana-folder: Logging
  labels:
    grafana-sighup-dashboard: default
  name: flotilla-logging-operator-dashboard
  namespace: logging
data:
  flotilla-logging-operator.json: "{\"uid\":\"flotilla-logging-operator\",\"title\":\"Logs: Fluentd\",\"tags\":[\"flotilla\"],\"schemaVersion\":39,\"time\":{\"from\":\"now-6h\",\"to\":\"now\"},\"panels\":[{\"id\":1,\"type\":\"timeseries\",\"title\":\"Records a second\",\"gridPos\":{\"x\":0,\"y\":0,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (plugin_id) (rate(fluentd_output_status_emit_records[5m]))\"}]},{\"id\":2,\"type\":\"timeseries\",\"title\":\"Buffered\",\"gridPos\":{\"x\":12,\"y\":0,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"bytes\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (plugin_id) (fluentd_output_status_buffer_total_bytes)\"}]},{\"id\":3,\"type\":\"timeseries\",\"title\":\"Errors a second\",\"gridPos\":{\"x\":0,\"y\":8,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (plugin_id) (rate(fluentd_output_status_num_errors[5m]))\"}]},{\"id\":4,\"type\":\"timeseries\",\"title\":\"Wait before the next try\",\"gridPos\":{\"x\":12,\"y\":8,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"s\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"max by (plugin_id) (fluentd_output_status_retry_wait)\"}]},{\"id\":5,\"type\":\"timeseries\",\"title\":\"Chunks that wait\",\"gridPos\":{\"x\":0,\"y\":16,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (plugin_id) (fluentd_output_status_buffer_queue_length)\"}]},{\"id\":6,\"type\":\"timeseries\",\"title\":\"Fluent Bit: records read a second\",\"gridPos\":{\"x\":12,\"y\":16,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (pod) (rate(fluentbit_input_records_total[5m]))\"}]},{\"id\":7,\"type\":\"timeseries\",\"title\":\"Fluent Bit: records sent a second\",\"gridPos\":{\"x\":0,\"y\":24,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (pod) (rate(fluentbit_output_proc_records_total[5m]))\"}]},{\"id\":8,\"type\":\"timeseries\",\"title\":\"Fluent Bit: retries a second\",\"gridPos\":{\"x\":12,\"y\":24,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (pod) (rate(fluentbit_output_retries_total[5m]))\"}]},{\"id\":9,\"type\":\"timeseries\",\"title\":\"Fluent Bit: records dropped a second\",\"gridPos\":{\"x\":0,\"y\":32,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (pod) (rate(fluentbit_output_dropped_records_total[5m]))\"}]},{\"id\":10,\"type\":\"timeseries\",\"title\":\"CPU cores\",\"gridPos\":{\"x\":12,\"y\":32,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (pod) (rate(container_cpu_usage_seconds_total{namespace=\\\"logging\\\",pod=~\\\".*fluent.+\\\",container!=\\\"\\\"}[5m]))\"}]},{\"id\":11,\"type\":\"timeseries\",\"title\":\"Memory\",\"gridPos\":{\"x\":0,\"y\":40,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"bytes\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (pod) (container_memory_working_set_bytes{namespace=\\\"logging\\\",pod=~\\\".*fluent.+\\\",container!=\\\"\\\"})\"}]},{\"id\":12,\"type\":\"timeseries\",\"title\":\"Restarts in an hour\",\"gridPos\":{\"x\":12,\"y\":40,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (pod) (increase(kube_pod_container_status_restarts_total{namespace=\\\"logging\\\",pod=~\\\".*fluent.+\\\",container!=\\\"\\\"}[1h]))\"}]}]}"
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
        - alert: FluentdQueueGrowing
          annotations:
            summary: "Fluentd gets logs for {{ $labels.plugin_id }} faster than it delivers them."
          expr: "max by (namespace, pod, plugin_id) (fluentd_output_status_buffer_queue_length > 10 and delta(fluentd_output_status_buffer_queue_length[15m]) > 0)"
          for: "30m"
          labels:
            severity: warning
        - alert: FluentBitOutputFailing
          annotations:
            summary: "{{ $labels.pod }} keeps failing to deliver logs to Fluentd."
          expr: "sum by (namespace, pod) (rate(fluentbit_output_retries_total[5m])) > 0"
          for: "15m"
          labels:
            severity: warning
        - alert: FluentBitDroppingLogs
          annotations:
            summary: "{{ $labels.pod }} has given up on some logs, which are lost."
          expr: "sum by (namespace, pod) (increase(fluentbit_output_dropped_records_total[15m])) > 0"
          labels:
            severity: critical
