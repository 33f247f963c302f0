apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: calico-node
  namespace: calico-system
spec:
  endpoints:
    - bearerTokenFile: "/var/run/secrets/kubernetes.io/serviceaccount/token"
      port: metrics
      relabelings:
        - replacement: calico-node
          targetLabel: job
      scheme: https
      tlsConfig:
        insecureSkipVerify: true
  selector:
    matchLabels:
      app.kubernetes.io/name: calico-node-metrics-proxy
---
apiVersion: v1
kind: ConfigMap
metadata:
  annotations:
    grafana-folder: Networking
  labels:
    grafana-sighup-dashboard: default
  name: flotilla-calico-dashboard
  namespace: calico-system
data:
  flotilla-calico.json: "{\"uid\":\"flotilla-calico\",\"title\":\"Network: Calico\",\"tags\":[\"flotilla\"],\"schemaVersion\":39,\"time\":{\"from\":\"now-6h\",\"to\":\"now\"},\"panels\":[{\"id\":1,\"type\":\"timeseries\",\"title\":\"In sync with the datastore (3 is yes)\",\"gridPos\":{\"x\":0,\"y\":0,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"min by (pod) (felix_resync_state)\"}]},{\"id\":2,\"type\":\"timeseries\",\"title\":\"Resyncs a second\",\"gridPos\":{\"x\":12,\"y\":0,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (pod) (rate(felix_resyncs_started[5m]))\"}]},{\"id\":3,\"type\":\"timeseries\",\"title\":\"Endpoints\",\"gridPos\":{\"x\":0,\"y\":8,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"max by (pod) (felix_active_local_endpoints)\"}]},{\"id\":4,\"type\":\"timeseries\",\"title\":\"Policies in force\",\"gridPos\":{\"x\":12,\"y\":8,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"max by (pod) (felix_active_local_policies)\"}]},{\"id\":5,\"type\":\"timeseries\",\"title\":\"Time to apply a change, 99th percentile\",\"gridPos\":{\"x\":0,\"y\":16,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"s\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"max by (pod) (felix_int_dataplane_apply_time_seconds{quantile=\\\"0.99\\\"})\"}]},{\"id\":6,\"type\":\"timeseries\",\"title\":\"Failed changes a second\",\"gridPos\":{\"x\":12,\"y\":16,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (pod) (rate(felix_int_dataplane_failures[5m]))\"}]},{\"id\":7,\"type\":\"timeseries\",\"title\":\"iptables rules\",\"gridPos\":{\"x\":0,\"y\":24,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (pod) (felix_iptables_rules)\"}]},{\"id\":8,\"type\":\"timeseries\",\"title\":\"iptables errors a second\",\"gridPos\":{\"x\":12,\"y\":24,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (pod) (rate(felix_iptables_restore_errors[5m]))\"}]},{\"id\":9,\"type\":\"timeseries\",\"title\":\"nftables rules\",\"gridPos\":{\"x\":0,\"y\":32,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (pod) (felix_nft_rules)\"}]},{\"id\":10,\"type\":\"timeseries\",\"title\":\"IP set errors a second\",\"gridPos\":{\"x\":12,\"y\":32,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (pod) (rate(felix_ipset_errors[5m]))\"}]},{\"id\":11,\"type\":\"timeseries\",\"title\":\"CPU cores\",\"gridPos\":{\"x\":0,\"y\":40,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (pod) (rate(container_cpu_usage_seconds_total{namespace=\\\"calico-system\\\",pod=~\\\"calico-.+\\\",container!=\\\"\\\"}[5m]))\"}]},{\"id\":12,\"type\":\"timeseries\",\"title\":\"Memory\",\"gridPos\":{\"x\":12,\"y\":40,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"bytes\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (pod) (container_memory_working_set_bytes{namespace=\\\"calico-system\\\",pod=~\\\"calico-.+\\\",container!=\\\"\\\"})\"}]},{\"id\":13,\"type\":\"timeseries\",\"title\":\"Restarts in an hour\",\"gridPos\":{\"x\":0,\"y\":48,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"sum by (pod) (increase(kube_pod_container_status_restarts_total{namespace=\\\"calico-system\\\",pod=~\\\"calico-.+\\\",container!=\\\"\\\"}[1h]))\"}]}]}"
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: calico
  namespace: calico-system
spec:
  groups:
    - name: calico
      rules:
        - alert: CalicoDataplaneFailing
          annotations:
            summary: "{{ $labels.pod }} keeps failing to apply changes to its node's network."
          expr: "increase(felix_int_dataplane_failures[1h]) > 5"
          for: "1h"
          labels:
            severity: warning
        - alert: CalicoIpsetFailing
          annotations:
            summary: "{{ $labels.pod }} keeps failing to update IP sets."
          expr: "increase(felix_ipset_errors[1h]) > 5"
          for: "1h"
          labels:
            severity: warning
        - alert: CalicoIptablesReadFailing
          annotations:
            summary: "{{ $labels.pod }} keeps failing to read iptables."
          expr: "increase(felix_iptables_save_errors[1h]) > 5"
          for: "1h"
          labels:
            severity: warning
        - alert: CalicoIptablesWriteFailing
          annotations:
            summary: "{{ $labels.pod }} keeps failing to write iptables."
          expr: "increase(felix_iptables_restore_errors[1h]) > 5"
          for: "1h"
          labels:
            severity: warning
        - alert: CalicoNftablesFailing
          annotations:
            summary: "{{ $labels.pod }} keeps failing to write nftables."
          expr: "increase(felix_nft_errors[1h]) > 5"
          for: "1h"
          labels:
            severity: warning
        - alert: CalicoLoggingFailing
          annotations:
            summary: "{{ $labels.pod }} keeps failing to write its log."
          expr: "increase(felix_log_errors[1h]) > 5"
          for: "1h"
          labels:
            severity: warning
---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/name: calico-metrics-proxy
  name: calico-metrics-proxy
  namespace: tigera-operator
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/name: calico-metrics-proxy
  name: calico-metrics-proxy
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: "system:auth-delegator"
subjects:
  - kind: ServiceAccount
    name: calico-metrics-proxy
    namespace: tigera-operator
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  labels:
    app.kubernetes.io/name: calico-metrics-proxy
  name: calico-metrics-proxy
  namespace: tigera-operator
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: calico-metrics-proxy
  template:
    metadata:
      labels:
        app.kubernetes.io/name: calico-metrics-proxy
    spec:
      containers:
        - args:
            - "--secure-listen-address=:19091"
            - "--upstream=http://127.0.0.1:9091/"
            - "--allow-paths=/metrics"
          image: "quay.io/brancz/kube-rbac-proxy:v0.22.1"
          name: calico-node
          ports:
            - containerPort: 19091
          resources:
            requests:
              cpu: "10m"
              memory: "20Mi"
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
                - ALL
            readOnlyRootFilesystem: true
      hostNetwork: true
      nodeSelector:
        kubernetes.io/os: linux
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: calico-metrics-proxy
      tolerations:
        - operator: Exists
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/name: calico-node-metrics-proxy
  name: calico-node-metrics-proxy
  namespace: calico-system
spec:
  clusterIP: None
  ports:
    - name: metrics
      port: 19091
  selector:
    k8s-app: calico-node
