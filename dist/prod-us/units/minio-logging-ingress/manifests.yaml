apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  annotations:
    cert-manager.io/cluster-issuer: letsencrypt
    forecastle.stakater.com/appName: "MinIO (logging)"
    forecastle.stakater.com/expose: "true"
    forecastle.stakater.com/group: logging
    haproxy.org/auth-realm: "Authentication Required"
    haproxy.org/auth-secret: ui-users
    haproxy.org/auth-type: basic-auth
  name: minio
  namespace: logging
spec:
  ingressClassName: haproxy
  rules:
    - host: minio-logging.prod-us.example.com
      http:
        paths:
          - backend:
              service:
                name: minio-logging-console
                port:
                  number: 9001
            path: "/"
            pathType: Prefix
  tls:
    - hosts:
        - minio-logging.prod-us.example.com
      secretName: minio-logging-tls
