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
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: haproxy-ingress-controller
  namespace: ingress-haproxy
spec:
  podMetricsEndpoints:
    - port: admin
  selector:
    matchLabels:
      app.kubernetes.io/name: kubernetes-ingress
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    grafana-folder: Ingress
  labels:
    grafana-sighup-dashboard: default
  name: flotilla-haproxy-ingress-dashboard
  namespace: ingress-haproxy
data:
  flotilla-haproxy-ingress.json: "{\"uid\":\"flotilla-haproxy-ingress\",\"title\":\"Ingress: HAProxy\",\"tags\":[\"flotilla\"],\"schemaVersion\":39,\"time\":{\"from\":\"now-6h\",\"to\":\"now\"},\"panels\":[{\"id\":1,\"type\":\"timeseries\",\"title\":\"Responses\",\"gridPos\":{\"x\":0,\"y\":0,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"reqps\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (proxy) (rate(haproxy_backend_http_responses_total[5m]))\"}]},{\"id\":2,\"type\":\"timeseries\",\"title\":\"Server errors\",\"gridPos\":{\"x\":12,\"y\":0,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"reqps\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (proxy) (rate(haproxy_backend_http_responses_total{code=\\\"5xx\\\"}[5m]))\"}]},{\"id\":3,\"type\":\"timeseries\",\"title\":\"Average response time\",\"gridPos\":{\"x\":0,\"y\":8,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"s\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"max by (proxy) (haproxy_backend_response_time_average_seconds)\"}]},{\"id\":4,\"type\":\"timeseries\",\"title\":\"Open connections\",\"gridPos\":{\"x\":12,\"y\":8,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (pod) (haproxy_process_current_connections)\"}]},{\"id\":5,\"type\":\"timeseries\",\"title\":\"Responses by class\",\"gridPos\":{\"x\":0,\"y\":16,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"reqps\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (code) (rate(haproxy_backend_http_responses_total[5m]))\"}]},{\"id\":6,\"type\":\"timeseries\",\"title\":\"Client errors\",\"gridPos\":{\"x\":12,\"y\":16,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"reqps\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (proxy) (rate(haproxy_backend_http_responses_total{code=\\\"4xx\\\"}[5m]))\"}]},{\"id\":7,\"type\":\"timeseries\",\"title\":\"Requests to each frontend\",\"gridPos\":{\"x\":0,\"y\":24,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"reqps\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (proxy) (rate(haproxy_frontend_http_requests_total[5m]))\"}]},{\"id\":8,\"type\":\"timeseries\",\"title\":\"Malformed requests\",\"gridPos\":{\"x\":12,\"y\":24,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"reqps\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (proxy) (rate(haproxy_frontend_request_errors_total[5m]))\"}]},{\"id\":9,\"type\":\"timeseries\",\"title\":\"Denied requests\",\"gridPos\":{\"x\":0,\"y\":32,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"reqps\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (proxy) (rate(haproxy_frontend_requests_denied_total[5m]))\"}]},{\"id\":10,\"type\":\"timeseries\",\"title\":\"Received\",\"gridPos\":{\"x\":12,\"y\":32,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"Bps\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (proxy) (rate(haproxy_frontend_bytes_in_total[5m]))\"}]},{\"id\":11,\"type\":\"timeseries\",\"title\":\"Sent\",\"gridPos\":{\"x\":0,\"y\":40,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"Bps\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (proxy) (rate(haproxy_frontend_bytes_out_total[5m]))\"}]},{\"id\":12,\"type\":\"timeseries\",\"title\":\"Pods that take requests\",\"gridPos\":{\"x\":12,\"y\":40,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"min by (proxy) (haproxy_backend_active_servers)\"}]},{\"id\":13,\"type\":\"timeseries\",\"title\":\"Sessions\",\"gridPos\":{\"x\":0,\"y\":48,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (proxy) (haproxy_backend_current_sessions)\"}]},{\"id\":14,\"type\":\"timeseries\",\"title\":\"Requests that wait\",\"gridPos\":{\"x\":12,\"y\":48,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (proxy) (haproxy_backend_current_queue)\"}]},{\"id\":15,\"type\":\"timeseries\",\"title\":\"Average time to connect\",\"gridPos\":{\"x\":0,\"y\":56,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"s\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"max by (proxy) (haproxy_backend_connect_time_average_seconds)\"}]},{\"id\":16,\"type\":\"timeseries\",\"title\":\"Failed connections a second\",\"gridPos\":{\"x\":12,\"y\":56,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (proxy) (rate(haproxy_backend_connection_errors_total[5m]))\"}]},{\"id\":17,\"type\":\"timeseries\",\"title\":\"Retries a second\",\"gridPos\":{\"x\":0,\"y\":64,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (proxy) (rate(haproxy_backend_retry_warnings_total[5m]))\"}]},{\"id\":18,\"type\":\"timeseries\",\"title\":\"Broken answers a second\",\"gridPos\":{\"x\":12,\"y\":64,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (proxy) (rate(haproxy_backend_response_errors_total[5m]))\"}]},{\"id\":19,\"type\":\"timeseries\",\"title\":\"Failed health checks a second\",\"gridPos\":{\"x\":0,\"y\":72,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (proxy) (rate(haproxy_server_check_failures_total[5m]))\"}]},{\"id\":20,\"type\":\"timeseries\",\"title\":\"Reloads a second\",\"gridPos\":{\"x\":12,\"y\":72,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (pod) (rate(haproxy_reloads_total[5m]))\"}]},{\"id\":21,\"type\":\"timeseries\",\"title\":\"Configuration not applied\",\"gridPos\":{\"x\":0,\"y\":80,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"max by (pod) (haproxy_unable_to_sync_configuration)\"}]},{\"id\":22,\"type\":\"timeseries\",\"title\":\"CPU cores\",\"gridPos\":{\"x\":12,\"y\":80,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (pod) (rate(container_cpu_usage_seconds_total{namespace=\\\"ingress-haproxy\\\",pod=~\\\"haproxy-ingress.*\\\",container!=\\\"\\\"}[5m]))\"}]},{\"id\":23,\"type\":\"timeseries\",\"title\":\"Memory\",\"gridPos\":{\"x\":0,\"y\":88,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"bytes\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (pod) (container_memory_working_set_bytes{namespace=\\\"ingress-haproxy\\\",pod=~\\\"haproxy-ingress.*\\\",container!=\\\"\\\"})\"}]},{\"id\":24,\"type\":\"timeseries\",\"title\":\"Restarts in an hour\",\"gridPos\":{\"x\":12,\"y\":88,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (pod) (increase(kube_pod_container_status_restarts_total{namespace=\\\"ingress-haproxy\\\",pod=~\\\"haproxy-ingress.*\\\",container!=\\\"\\\"}[1h]))\"}]}]}"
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
        - alert: HaproxyIngressClientErrorRate
          annotations:
            summary: "Backend {{ $labels.proxy }} answers more than a tenth of its requests with a client error."
          expr: "sum by (namespace, proxy) (rate(haproxy_backend_http_responses_total{code=\"4xx\"}[5m])) / sum by (namespace, proxy) (rate(haproxy_backend_http_responses_total[5m])) > 0.1 and sum by (namespace, proxy) (rate(haproxy_backend_http_responses_total[5m])) > 1"
          for: "15m"
          labels:
            severity: warning
        - alert: HaproxyIngressServerErrors
          annotations:
            summary: "Backend {{ $labels.proxy }} gets broken answers from {{ $labels.server }}."
          expr: "sum by (namespace, proxy, server) (rate(haproxy_server_response_errors_total[5m])) / sum by (namespace, proxy, server) (rate(haproxy_server_http_responses_total[5m])) > 0.05"
          for: "10m"
          labels:
            severity: warning
        - alert: HaproxyIngressConnectionErrors
          annotations:
            summary: "Backend {{ $labels.proxy }} keeps failing to connect to its pods."
          expr: "sum by (namespace, proxy) (rate(haproxy_backend_connection_errors_total[5m])) > 1"
          for: "10m"
          labels:
            severity: warning
        - alert: HaproxyIngressNoServer
          annotations:
            summary: "Backend {{ $labels.proxy }} gets requests and has no pod to send them to."
          expr: "max by (namespace, proxy) (haproxy_backend_active_servers + haproxy_backend_backup_servers) == 0 and sum by (namespace, proxy) (rate(haproxy_backend_http_responses_total{code=\"5xx\"}[5m])) > 0"
          for: "5m"
          labels:
            severity: critical
        - alert: HaproxyIngressQueueing
          annotations:
            summary: "Backend {{ $labels.proxy }} keeps requests waiting for a free connection."
          expr: "sum by (namespace, proxy) (haproxy_backend_current_queue) > 0"
          for: "10m"
          labels:
            severity: warning
        - alert: HaproxyIngressDenyingConnections
          annotations:
            summary: "Frontend {{ $labels.proxy }} denies over ten connections a second."
          expr: "sum by (namespace, proxy) (rate(haproxy_frontend_denied_connections_total[5m])) > 10"
          for: "5m"
          labels:
            severity: warning
        - alert: HaproxyIngressLatencyTooHigh
          annotations:
            summary: "Backend {{ $labels.proxy }} takes over five seconds to answer, on average."
          expr: "max by (namespace, proxy) (haproxy_backend_response_time_average_seconds) > 5 and sum by (namespace, proxy) (rate(haproxy_backend_http_responses_total[5m])) > 0"
          for: "10m"
          labels:
            severity: warning
        - alert: HaproxyIngressHealthChecksFailing
          annotations:
            summary: "Backend {{ $labels.proxy }} has pods that keep failing their health checks."
          expr: "sum by (namespace, proxy) (rate(haproxy_server_check_failures_total[5m])) > 0"
          for: "15m"
          labels:
            severity: warning
        - alert: HaproxyIngressFailedSync
          annotations:
            summary: "{{ $labels.pod }} cannot apply its newest configuration and still serves an older one."
          expr: "haproxy_unable_to_sync_configuration == 1"
          for: "10m"
          labels:
            severity: critical
