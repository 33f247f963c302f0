apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    cert-manager.io/cluster-issuer: letsencrypt
    forecastle.stakater.com/appName: Alertmanager
    forecastle.stakater.com/expose: "true"
    forecastle.stakater.com/group: monitoring
    haproxy.org/auth-realm: "Authentication Required"
    haproxy.org/auth-secret: ui-users
    haproxy.org/auth-type: basic-auth
  name: alertmanager
  namespace: monitoring
spec:
  ingressClassName: haproxy
  rules:
    - host: alertmanager.prod-us.example.com
      http:
        paths:
          - backend:
              service:
                name: kube-prometheus-stack-alertmanager
                port:
                  number: 9093
            path: "/"
            pathType: Prefix
  tls:
    - hosts:
        - alertmanager.prod-us.example.com
      secretName: alertmanager-tls
