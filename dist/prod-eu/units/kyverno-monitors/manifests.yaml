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
  annotations:
    grafana-folder: Policy
  labels:
    grafana-sighup-dashboard: default
  name: flotilla-kyverno-dashboard
  namespace: kyverno
data:
  flotilla-kyverno.json: "{\"uid\":\"flotilla-kyverno\",\"title\":\"Policy: Kyverno\",\"tags\":[\"flotilla\"],\"schemaVersion\":39,\"time\":{\"from\":\"now-6h\",\"to\":\"now\"},\"panels\":[{\"id\":1,\"type\":\"timeseries\",\"title\":\"Failed rules a second\",\"gridPos\":{\"x\":0,\"y\":0,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (policy_name, resource_namespace) (rate(kyverno_validating_policy_results_total{result=\\\"fail\\\"}[5m])) or sum by (policy_name, resource_namespace) (rate(kyverno_policy_results_total{rule_result=\\\"fail\\\"}[5m]))\"}]},{\"id\":2,\"type\":\"timeseries\",\"title\":\"Rules that could not be evaluated, a second\",\"gridPos\":{\"x\":12,\"y\":0,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (policy_name, resource_namespace) (rate(kyverno_validating_policy_results_total{result=\\\"error\\\"}[5m])) or sum by (policy_name, resource_namespace) (rate(kyverno_policy_results_total{rule_result=\\\"error\\\"}[5m]))\"}]},{\"id\":3,\"type\":\"timeseries\",\"title\":\"Admission time, 99th percentile\",\"gridPos\":{\"x\":0,\"y\":8,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"s\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"histogram_quantile(0.99, sum by (pod, le) (rate(kyverno_admission_review_duration_seconds_bucket[5m])))\"}]},{\"id\":4,\"type\":\"timeseries\",\"title\":\"Admission requests\",\"gridPos\":{\"x\":12,\"y\":8,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"reqps\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (resource_kind) (rate(kyverno_admission_requests_total[5m]))\"}]},{\"id\":5,\"type\":\"timeseries\",\"title\":\"CPU cores\",\"gridPos\":{\"x\":0,\"y\":16,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (pod) (rate(container_cpu_usage_seconds_total{namespace=\\\"kyverno\\\",pod=~\\\"kyverno-.+\\\",container!=\\\"\\\"}[5m]))\"}]},{\"id\":6,\"type\":\"timeseries\",\"title\":\"Memory\",\"gridPos\":{\"x\":12,\"y\":16,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"bytes\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (pod) (container_memory_working_set_bytes{namespace=\\\"kyverno\\\",pod=~\\\"kyverno-.+\\\",container!=\\\"\\\"})\"}]},{\"id\":7,\"type\":\"timeseries\",\"title\":\"Restarts in an hour\",\"gridPos\":{\"x\":0,\"y\":24,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (pod) (increase(kube_pod_container_status_restarts_total{namespace=\\\"kyverno\\\",pod=~\\\"kyverno-.+\\\",container!=\\\"\\\"}[1h]))\"}]}]}"
