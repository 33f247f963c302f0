apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: namespaces
  namespace: flux-system
spec:
  interval: "10m"
  retryInterval: "1m"
  timeout: "5m"
  path: "./dist/prod-eu/units/namespaces"
  sourceRef:
    kind: GitRepository
    name: flux-system
  prune: true
  wait: true
  deletionPolicy: Orphan
