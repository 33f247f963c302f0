apiVersion: crd.projectcalico.org/v1
kind: NetworkPolicy
metadata:
  annotations:
    flotilla/protect: "false"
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
        namespaceSelector: "projectcalico.org/name == 'calico-system'"
  order: 10
  selector: "k8s-app == 'whisker'"
  tier: calico-system
  types:
    - Ingress
---
apiVersion: crd.projectcalico.org/v1
kind: NetworkPolicy
metadata:
  annotations:
    flotilla/protect: "false"
  labels:
    projectcalico.org/tier: calico-system
  name: calico-system.whisker-login
  namespace: calico-system
spec:
  egress:
    - action: Allow
      destination:
        ports:
          - 53
          - 8081
      protocol: TCP
    - action: Allow
      destination:
        ports:
          - 53
      protocol: UDP
  ingress:
    - action: Allow
      destination:
        ports:
          - 8080
      protocol: TCP
  order: 10
  selector: "app.kubernetes.io/name == 'login-proxy'"
  tier: calico-system
  types:
    - Ingress
    - Egress
