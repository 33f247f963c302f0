apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: velero
  namespace: velero
spec:
  endpoints:
    - port: http-monitoring
  selector:
    matchLabels:
      app.kubernetes.io/name: velero
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: velero
  namespace: velero
spec:
  groups:
    - name: velero
      rules:
        - alert: VeleroBackupFailed
          annotations:
            summary: "A backup of schedule {{ $labels.schedule }} has failed in whole or in part."
          expr: "increase(velero_backup_failure_total{schedule!=\"\"}[1h]) + increase(velero_backup_partial_failure_total{schedule!=\"\"}[1h]) > 0"
          labels:
            severity: warning
