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
