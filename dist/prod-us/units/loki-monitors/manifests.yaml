apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: loki
  namespace: logging
spec:
  podMetricsEndpoints:
    - port: http-metrics
      relabelings:
        - replacement: "logging/loki-distributed-$1"
          sourceLabels:
            - "__meta_kubernetes_pod_label_app_kubernetes_io_component"
          targetLabel: job
        - replacement: loki-distributed
          targetLabel: app_instance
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
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    grafana-folder: Logging
  labels:
    grafana-sighup-dashboard: default
  name: flotilla-loki-dashboard
  namespace: logging
data:
  flotilla-loki.json: "{\"uid\":\"flotilla-loki\",\"title\":\"Logs: Loki\",\"tags\":[\"flotilla\"],\"schemaVersion\":39,\"time\":{\"from\":\"now-6h\",\"to\":\"now\"},\"panels\":[{\"id\":1,\"type\":\"timeseries\",\"title\":\"Received\",\"gridPos\":{\"x\":0,\"y\":0,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"Bps\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (pod) (rate(loki_distributor_bytes_received_total[5m]))\"}]},{\"id\":2,\"type\":\"timeseries\",\"title\":\"Lines refused a second\",\"gridPos\":{\"x\":12,\"y\":0,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (reason) (rate(loki_discarded_samples_total[5m]))\"}]},{\"id\":3,\"type\":\"timeseries\",\"title\":\"Streams in memory\",\"gridPos\":{\"x\":0,\"y\":8,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (pod) (loki_ingester_memory_streams)\"}]},{\"id\":4,\"type\":\"timeseries\",\"title\":\"Response time, 99th percentile\",\"gridPos\":{\"x\":12,\"y\":8,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"s\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"histogram_quantile(0.99, sum by (route, le) (rate(loki_request_duration_seconds_bucket[5m])))\"}]},{\"id\":5,\"type\":\"timeseries\",\"title\":\"CPU cores\",\"gridPos\":{\"x\":0,\"y\":16,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (pod) (rate(container_cpu_usage_seconds_total{namespace=\\\"logging\\\",pod=~\\\"loki-distributed-.+\\\",container!=\\\"\\\"}[5m]))\"}]},{\"id\":6,\"type\":\"timeseries\",\"title\":\"Memory\",\"gridPos\":{\"x\":12,\"y\":16,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"bytes\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (pod) (container_memory_working_set_bytes{namespace=\\\"logging\\\",pod=~\\\"loki-distributed-.+\\\",container!=\\\"\\\"})\"}]},{\"id\":7,\"type\":\"timeseries\",\"title\":\"Restarts in an hour\",\"gridPos\":{\"x\":0,\"y\":24,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (pod) (increase(kube_pod_container_status_restarts_total{namespace=\\\"logging\\\",pod=~\\\"loki-distributed-.+\\\",container!=\\\"\\\"}[1h]))\"}]}]}"
