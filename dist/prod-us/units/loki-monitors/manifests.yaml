apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: loki
  namespace: logging
spec:
  podMetricsEndpoints:
    - port: http-metrics
  selector:
    matchExpressions:
      - key: app.kubernetes.io/component
        operator: In
        values:
          - distributor
          - querier
          - query-frontend
          - query-scheduler
          - compactor
          - index-gateway
          - ingester
    matchLabels:
      app.kubernetes.io/instance: loki-distributed
