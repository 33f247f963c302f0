apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    cert-manager.io/cluster-issuer: letsencrypt
    haproxy.org/auth-realm: "Authentication Required"
    haproxy.org/auth-secret: ui-users
    haproxy.org/auth-type: basic-auth
  name: forecastle
  namespace: forecastle
spec:
  ingressClassName: haproxy
  rules:
    - host: directory.prod-us.example.com
      http:
        paths:
          - backend:
              service:
                name: forecastle
                port:
                  number: 80
            path: "/"
            pathType: Prefix
  tls:
    - hosts:
        - directory.prod-us.example.com
      secretName: directory-tls
