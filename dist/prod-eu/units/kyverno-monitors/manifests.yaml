apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: kyverno
  namespace: kyverno
spec:
  endpoints:
    - port: metrics-port
  selector:
    matchLabels:
      app.kubernetes.io/part-of: kyverno
---
apiVersion: v1
kind: ConfigMap
metadata:
  labels:
    grafana-sighup-dashboard: default
  name: flotilla-kyverno-dashboard
  namespace: kyverno
data:
  flotilla-kyverno.json: "{\"uid\":\"flotilla-kyverno\",\"title\":\"Policy: Kyverno\",\"tags\":[\"flotilla\"],\"schemaVersion\":39,\"time\":{\"from\":\"now-6h\",\"to\":\"now\"},\"panels\":[{\"id\":1,\"type\":\"timeseries\",\"title\":\"Failed rules a second\",\"gridPos\":{\"x\":0,\"y\":0,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (policy_name) (rate(kyverno_policy_results_total{rule_result=\\\"fail\\\"}[5m]))\"}]},{\"id\":2,\"type\":\"timeseries\",\"title\":\"Admission time, 99th percentile\",\"gridPos\":{\"x\":12,\"y\":0,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"s\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"histogram_quantile(0.99, sum by (pod, le) (rate(kyverno_admission_review_duration_seconds_bucket[5m])))\"}]}]}"
