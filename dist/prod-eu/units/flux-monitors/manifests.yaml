apiVersion: v1
kind: ConfigMap
metadata:
  labels:
    grafana-sighup-dashboard: default
  name: flotilla-flux-dashboard
  namespace: monitoring
data:
  flotilla-flux.json: "{\"uid\":\"flotilla-flux\",\"title\":\"Delivery: Flux\",\"tags\":[\"flotilla\"],\"schemaVersion\":39,\"time\":{\"from\":\"now-6h\",\"to\":\"now\"},\"panels\":[{\"id\":1,\"type\":\"timeseries\",\"title\":\"Not ready\",\"gridPos\":{\"x\":0,\"y\":0,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"max by (customresource_kind, namespace, name) (gotk_resource_info{ready!=\\\"True\\\",suspended!=\\\"true\\\"})\"}]},{\"id\":2,\"type\":\"timeseries\",\"title\":\"Suspended\",\"gridPos\":{\"x\":12,\"y\":0,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"max by (customresource_kind, namespace, name) (gotk_resource_info{suspended=\\\"true\\\"})\"}]},{\"id\":3,\"type\":\"timeseries\",\"title\":\"Objects by readiness\",\"gridPos\":{\"x\":0,\"y\":8,\"w\":12,\"h\":8},\"fieldConfig\":{\"defaults\":{\"unit\":\"short\"},\"overrides\":[]},\"targets\":[{\"refId\":\"A\",\"expr\":\"count by (customresource_kind, ready) (gotk_resource_info)\"}]}]}"
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: flux
  namespace: monitoring
spec:
  groups:
    - name: flux
      rules:
        - alert: FluxNotReady
          annotations:
            summary: "{{ $labels.customresource_kind }} {{ $labels.namespace }}/{{ $labels.name }} is not ready, so the cluster differs from its tree."
          expr: "max by (customresource_kind, namespace, name) (gotk_resource_info{ready!=\"True\",suspended!=\"true\"})"
          for: "15m"
          labels:
            severity: warning
        - alert: FluxSuspended
          annotations:
            summary: "{{ $labels.customresource_kind }} {{ $labels.namespace }}/{{ $labels.name }} is suspended, and gets no new commit."
          expr: "max by (customresource_kind, namespace, name) (gotk_resource_info{suspended=\"true\"})"
          for: "1h"
          labels:
            severity: warning
