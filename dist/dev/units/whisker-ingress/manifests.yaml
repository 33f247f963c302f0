apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    cert-manager.io/cluster-issuer: letsencrypt
    forecastle.stakater.com/appName: "Calico Whisker"
    forecastle.stakater.com/expose: "true"
    forecastle.stakater.com/group: calico-system
    haproxy.org/auth-realm: "Authentication Required"
    haproxy.org/auth-secret: ui-users
    haproxy.org/auth-type: basic-auth
  name: whisker
  namespace: calico-system
spec:
  ingressClassName: haproxy
  rules:
    - host: whisker.dev.example.com
      http:
        paths:
          - backend:
              service:
                name: whisker
                port:
                  number: 8081
            path: "/"
            pathType: Prefix
  tls:
    - hosts:
        - whisker.dev.example.com
      secretName: whisker-tls
