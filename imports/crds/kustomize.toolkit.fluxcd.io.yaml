apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: kustomizations.kustomize.toolkit.fluxcd.io}
spec:
  group: kustomize.toolkit.fluxcd.io
  names: {kind: Kustomization, plural: kustomizations}
  scope: Namespaced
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
              required: [interval, prune, sourceRef]
              properties:
                interval: {type: string}
                retryInterval: {type: string}
                timeout: {type: string}
                path: {type: string}
                prune: {type: boolean}
                wait: {type: boolean}
                sourceRef:
                  type: object
                  required: [kind, name]
                  properties:
                    kind: {type: string}
                    name: {type: string}
                    namespace: {type: string}
                dependsOn:
                  type: array
                  items:
                    type: object
                    required: [name]
                    properties:
                      name: {type: string}
                decryption:
                  type: object
                  required: [provider]
                  properties:
                    provider: {type: string}
                    secretRef:
                      type: object
                      required: [name]
                      properties:
                        name: {type: string}
