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
  annotations:
    grafana-folder: Backups
  labels:
    grafana-sighup-dashboard: default
  name: flotilla-velero-dashboard
  namespace: velero
data:
  flotilla-velero.json: "{\"uid\":\"flotilla-velero\",\"title\":\"Backups: Velero\",\"tags\":[\"flotilla\"],\"schemaVersion\":39,\"time\":{\"from\":\"now-6h\",\"to\":\"now\"},\"panels\":[{\"id\":1,\"type\":\"timeseries\",\"title\":\"Age of the last good backup\",\"gridPos\":{\"x\":0,\"y\":0,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"s\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"time() - max by (schedule) (velero_backup_last_successful_timestamp)\"}]},{\"id\":2,\"type\":\"timeseries\",\"title\":\"Failed in a day\",\"gridPos\":{\"x\":12,\"y\":0,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (schedule) (increase(velero_backup_failure_total[1d]) + increase(velero_backup_partial_failure_total[1d]))\"}]},{\"id\":3,\"type\":\"timeseries\",\"title\":\"Size of the last backup\",\"gridPos\":{\"x\":0,\"y\":8,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"bytes\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"max by (schedule) (velero_backup_tarball_size_bytes)\"}]},{\"id\":4,\"type\":\"timeseries\",\"title\":\"Items that it missed\",\"gridPos\":{\"x\":12,\"y\":8,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"max by (schedule) (velero_backup_items_errors)\"}]},{\"id\":5,\"type\":\"timeseries\",\"title\":\"Started in a day\",\"gridPos\":{\"x\":0,\"y\":16,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (schedule) (increase(velero_backup_attempt_total[1d]))\"}]},{\"id\":6,\"type\":\"timeseries\",\"title\":\"Items in the last backup\",\"gridPos\":{\"x\":12,\"y\":16,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"max by (schedule) (velero_backup_items_total)\"}]},{\"id\":7,\"type\":\"timeseries\",\"title\":\"Failed volume snapshots in a day\",\"gridPos\":{\"x\":0,\"y\":24,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (schedule) (increase(velero_volume_snapshot_failure_total[1d]))\"}]},{\"id\":8,\"type\":\"timeseries\",\"title\":\"Failed restores in a day\",\"gridPos\":{\"x\":12,\"y\":24,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (schedule) (increase(velero_restore_failed_total[1d]))\"}]}]}"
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
        - alert: VeleroBackupInvalid
          annotations:
            summary: "A backup of schedule {{ $labels.schedule }} could not start: its storage location may be unavailable."
          expr: "increase(velero_backup_validation_failure_total{schedule!=\"\"}[1h]) > 0"
          labels:
            severity: warning
