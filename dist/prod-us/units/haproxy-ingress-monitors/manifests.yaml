apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: haproxy-ingress
  namespace: ingress-haproxy
spec:
  podMetricsEndpoints:
    - port: stat
  selector:
    matchLabels:
      app.kubernetes.io/name: kubernetes-ingress
---
apiVersion: v1
kind: ConfigMap
metadata:
  labels:
    grafana-sighup-dashboard: default
  name: flotilla-haproxy-ingress-dashboard
  namespace: ingress-haproxy
data:
  flotilla-haproxy-ingress.json: "{\"uid\":\"flotilla-haproxy-ingress\",\"title\":\"Ingress: HAProxy\",\"tags\":[\"flotilla\"],\"schemaVersion\":39,\"time\":{\"from\":\"now-6h\",\"to\":\"now\"},\"panels\":[{\"id\":1,\"type\":\"timeseries\",\"title\":\"Responses\",\"gridPos\":{\"x\":0,\"y\":0,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"reqps\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (proxy) (rate(haproxy_backend_http_responses_total[5m]))\"}]},{\"id\":2,\"type\":\"timeseries\",\"title\":\"Server errors\",\"gridPos\":{\"x\":12,\"y\":0,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"reqps\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (proxy) (rate(haproxy_backend_http_responses_total{code=\\\"5xx\\\"}[5m]))\"}]},{\"id\":3,\"type\":\"timeseries\",\"title\":\"Average response time\",\"gridPos\":{\"x\":0,\"y\":8,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"s\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"max by (proxy) (haproxy_backend_response_time_average_seconds)\"}]},{\"id\":4,\"type\":\"timeseries\",\"title\":\"Open connections\",\"gridPos\":{\"x\":12,\"y\":8,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (pod) (haproxy_process_current_connections)\"}]}]}"
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: haproxy-ingress
  namespace: ingress-haproxy
spec:
  groups:
    - name: haproxy-ingress
      rules:
        - alert: HaproxyIngressDown
          annotations:
            summary: "No HAProxy controller answers Prometheus."
          expr: "absent(haproxy_process_start_time_seconds{namespace=\"ingress-haproxy\"})"
          for: "15m"
          labels:
            severity: critical
        - alert: HaproxyIngressFailureRate
          annotations:
            summary: "Backend {{ $labels.proxy }} answers more than a tenth of its requests with a server error."
          expr: "sum by (namespace, proxy) (rate(haproxy_backend_http_responses_total{code=\"5xx\"}[5m])) / sum by (namespace, proxy) (rate(haproxy_backend_http_responses_total[5m])) > 0.1"
          for: "10m"
          labels:
            severity: critical
