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
