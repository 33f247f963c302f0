apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: haproxy-ingress
  namespace: ingress-haproxy
spec:
  podMetricsEndpoints:
    - port: stat
  selector:
    matchLabels:
      app.kubernetes.io/name: kubernetes-ingress
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: haproxy-ingress
  namespace: ingress-haproxy
spec:
  groups:
    - name: haproxy-ingress
      rules:
        - alert: HaproxyIngressDown
          annotations:
            summary: "No HAProxy controller answers Prometheus."
          expr: "absent(haproxy_process_start_time_seconds{namespace=\"ingress-haproxy\"})"
          for: "15m"
          labels:
            severity: critical
        - alert: HaproxyIngressFailureRate
          annotations:
            summary: "Backend {{ $labels.proxy }} answers more than a tenth of its requests with a server error."
          expr: "sum by (namespace, proxy) (rate(haproxy_backend_http_responses_total{code=\"5xx\"}[5m])) / sum by (namespace, proxy) (rate(haproxy_backend_http_responses_total[5m])) > 0.1"
          for: "10m"
          labels:
            severity: critical
