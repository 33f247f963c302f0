apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: calico-monitors
  namespace: flux-system
spec:
  interval: "10m"
  retryInterval: "1m"
  timeout: "5m"
  path: "./dist/dev/units/calico-monitors"
  sourceRef:
    kind: GitRepository
    name: flux-system
  prune: true
  wait: true
  dependsOn:
    - name: calico
    - name: calico-crds
    - name: namespaces
    - name: prometheus-operator-crds
