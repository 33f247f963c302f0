apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: coredns
  namespace: monitoring
spec:
  groups:
    - name: coredns
      rules:
        - alert: CoreDNSPanic
          annotations:
            summary: "CoreDNS has recovered from a crash."
          expr: "increase(coredns_panics_total[10m]) > 0"
          labels:
            severity: critical
        - alert: CoreDNSSlow
          annotations:
            summary: "{{ $labels.pod }} takes over a second for one in a hundred queries."
          expr: "histogram_quantile(0.99, sum by (namespace, pod, le) (rate(coredns_dns_request_duration_seconds_bucket[5m]))) > 1"
          for: "15m"
          labels:
            severity: warning
        - alert: CoreDNSUpstreamSlow
          annotations:
            summary: "{{ $labels.pod }} takes over a second for one in a hundred forwarded queries."
          expr: "histogram_quantile(0.99, sum by (namespace, pod, le) (rate(coredns_proxy_request_duration_seconds_bucket[5m]))) > 1"
          for: "15m"
          labels:
            severity: warning
        - alert: CoreDNSHealthCheckFailing
          annotations:
            summary: "{{ $labels.pod }} is too busy to answer its own health check."
          expr: "rate(coredns_health_request_failures_total[5m]) > 0"
          for: "15m"
          labels:
            severity: warning
