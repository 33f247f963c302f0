apiVersion: cert-manager.io/v1
kind: ClusterIssuer
metadata:
  name: letsencrypt
spec:
  acme:
    email: "platform@example.com"
    privateKeySecretRef:
      name: letsencrypt
    server: "https://acme-v02.api.letsencrypt.org/directory"
    solvers:
      - http01:
          ingress:
            ingressClassName: haproxy
            podTemplate:
              spec:
                nodeSelector:
                  pool: infra
                tolerations:
                  - effect: NoSchedule
                    key: pool
                    value: infra
