apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: minio-logging
  namespace: logging
spec:
  endpoints:
    - path: "/minio/v2/metrics/cluster"
      port: http
  selector:
    matchLabels:
      app: minio
      monitoring: "true"
      release: minio-logging
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: minio-logging
  namespace: logging
spec:
  groups:
    - name: minio-logging
      rules:
        - alert: MinioAlmostFull
          annotations:
            summary: "Less than a tenth of the space of minio-logging is free."
          expr: "max by (namespace, job) (minio_cluster_capacity_usable_free_bytes{job=\"minio-logging\"}) / max by (namespace, job) (minio_cluster_capacity_usable_total_bytes{job=\"minio-logging\"}) < 0.1"
          for: "15m"
          labels:
            severity: warning
