apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: loki
  namespace: flux-system
spec:
  interval: "10m"
  retryInterval: "1m"
  timeout: "5m"
  path: "./dist/prod-eu/units/loki"
  sourceRef:
    kind: GitRepository
    name: flux-system
  prune: true
  wait: true
  dependsOn:
    - name: namespaces
    - name: prometheus-operator-crds
  deletionPolicy: Orphan
