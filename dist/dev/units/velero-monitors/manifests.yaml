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
apiVersion: v1
kind: ConfigMap
metadata:
  labels:
    grafana-sighup-dashboard: default
  name: flotilla-velero-dashboard
  namespace: velero
data:
  flotilla-velero.json: "{\"uid\":\"flotilla-velero\",\"title\":\"Backups: Velero\",\"tags\":[\"flotilla\"],\"schemaVersion\":39,\"time\":{\"from\":\"now-6h\",\"to\":\"now\"},\"panels\":[{\"id\":1,\"type\":\"timeseries\",\"title\":\"Age of the last good backup\",\"gridPos\":{\"x\":0,\"y\":0,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"s\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"time() - max by (schedule) (velero_backup_last_successful_timestamp)\"}]},{\"id\":2,\"type\":\"timeseries\",\"title\":\"Failed in a day\",\"gridPos\":{\"x\":12,\"y\":0,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (schedule) (increase(velero_backup_failure_total[1d]) + increase(velero_backup_partial_failure_total[1d]))\"}]},{\"id\":3,\"type\":\"timeseries\",\"title\":\"Size of the last backup\",\"gridPos\":{\"x\":0,\"y\":8,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"bytes\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"max by (schedule) (velero_backup_tarball_size_bytes)\"}]},{\"id\":4,\"type\":\"timeseries\",\"title\":\"Items that it missed\",\"gridPos\":{\"x\":12,\"y\":8,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"max by (schedule) (velero_backup_items_errors)\"}]}]}"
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
