apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: clusterissuers.cert-manager.io}
spec:
  group: cert-manager.io
  names: {kind: ClusterIssuer, plural: clusterissuers}
  scope: Cluster
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            metadata: {type: object}
            spec:
              type: object
              properties:
                acme:
                  type: object
                  required: [privateKeySecretRef, server]
                  properties:
                    email: {type: string}
                    server: {type: string}
                    privateKeySecretRef:
                      type: object
                      required: [name]
                      properties:
                        name: {type: string}
