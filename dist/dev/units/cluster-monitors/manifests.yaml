apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: cluster
  namespace: monitoring
spec:
  groups:
    - name: cluster
      rules:
        - alert: TargetDown
          annotations:
            summary: "Over a tenth of the targets of {{ $labels.job }} do not answer Prometheus."
          expr: "count by (namespace, job, service) (up{job!~\"kube-scheduler|kube-controller-manager|kube-etcd|kube-proxy|coredns\"} == 0 or (up == 0 and max_over_time(up{job=~\"kube-scheduler|kube-controller-manager|kube-etcd|kube-proxy|coredns\"}[1d]) == 1)) / count by (namespace, job, service) (up) > 0.1"
          for: "10m"
          labels:
            severity: warning
        - alert: ControlPlaneComponentDown
          annotations:
            summary: "{{ $labels.job }} answered Prometheus within the last day, and now no instance does."
          expr: "count by (job) (max_over_time(up{job=~\"kube-scheduler|kube-controller-manager|kube-etcd|kube-proxy|coredns\"}[1d]) == 1) unless count by (job) (up == 1)"
          for: "15m"
          labels:
            severity: critical
        - alert: ControlPlanePodNotReady
          annotations:
            summary: "{{ $labels.pod }} is not ready."
          expr: "max by (namespace, pod) (kube_pod_status_ready{namespace=\"kube-system\",condition=\"true\",pod=~\"(kube-apiserver|kube-scheduler|kube-controller-manager|etcd)-.+\"}) == 0"
          for: "10m"
          labels:
            severity: critical
        - alert: etcdInsufficientMembers
          annotations:
            summary: "Too few members of etcd answer to make a quorum."
          expr: "sum by (job) (up{job=\"kube-etcd\"}) <= count by (job) (up{job=\"kube-etcd\"}) / 2 and on (job) max_over_time(up{job=~\"kube-etcd\"}[1d]) == 1"
          for: "3m"
          labels:
            severity: critical
        - alert: NodeMachineIDCollision
          annotations:
            summary: "Several nodes have the machine ID {{ $labels.machine_id }}, from which they may derive the same MAC addresses."
          expr: "count by (machine_id) (max by (machine_id, node) (machine_cpu_cores{machine_id!=\"\"})) > 1"
          for: "15m"
          labels:
            severity: warning
        - alert: GrafanaFailureRate
          annotations:
            summary: "Grafana answers most requests for {{ $labels.handler }} with a server error."
          expr: "sum by (namespace, handler) (rate(grafana_http_request_duration_seconds_count{status_code=~\"5..\",handler!~\"/api/(ds|datasources)/.*\"}[5m])) / sum by (namespace, handler) (rate(grafana_http_request_duration_seconds_count[5m])) > 0.5"
          for: "10m"
          labels:
            severity: warning
