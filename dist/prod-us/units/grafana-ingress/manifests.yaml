apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    cert-manager.io/cluster-issuer: letsencrypt
    forecastle.stakater.com/appName: Grafana
    forecastle.stakater.com/expose: "true"
    forecastle.stakater.com/group: monitoring
    haproxy.org/auth-realm: "Authentication Required"
    haproxy.org/auth-secret: ui-users
    haproxy.org/auth-type: basic-auth
  name: grafana
  namespace: monitoring
spec:
  ingressClassName: haproxy
  rules:
    - host: grafana.prod-us.example.com
      http:
        paths:
          - backend:
              service:
                name: grafana
                port:
                  number: 3000
            path: "/"
            pathType: Prefix
  tls:
    - hosts:
        - grafana.prod-us.example.com
      secretName: grafana-tls
