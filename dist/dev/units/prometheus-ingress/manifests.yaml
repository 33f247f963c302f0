apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    cert-manager.io/cluster-issuer: letsencrypt
    forecastle.stakater.com/appName: Prometheus
    forecastle.stakater.com/expose: "true"
    forecastle.stakater.com/group: monitoring
    haproxy.org/auth-realm: "Authentication Required"
    haproxy.org/auth-secret: ui-users
    haproxy.org/auth-type: basic-auth
  name: prometheus
  namespace: monitoring
spec:
  ingressClassName: haproxy
  rules:
    - host: prometheus.dev.example.com
      http:
        paths:
          - backend:
              service:
                name: kube-prometheus-stack-prometheus
                port:
                  number: 9090
            path: "/"
            pathType: Prefix
  tls:
    - hosts:
        - prometheus.dev.example.com
      secretName: prometheus-tls
