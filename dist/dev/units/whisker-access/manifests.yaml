apiVersion: crd.projectcalico.org/v1
kind: NetworkPolicy
metadata:
  annotations:
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    projectcalico.org/tier: calico-system
  name: calico-system.whisker-access
  namespace: calico-system
spec:
  ingress:
    - action: Allow
      destination:
        ports:
          - 8081
      protocol: TCP
      source:
        namespaceSelector: "projectcalico.org/name == 'ingress-haproxy'"
  order: 10
  selector: "k8s-app == 'whisker'"
  tier: calico-system
  types:
    - Ingress
