apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: configs.config.gatekeeper.sh}
spec:
  group: config.gatekeeper.sh
  names: {kind: Config, plural: configs}
  scope: Namespaced
  versions:
    - name: v1alpha1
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
                match:
                  type: array
                  items:
                    type: object
                    properties:
                      excludedNamespaces: {type: array, items: {type: string}}
                      processes: {type: array, items: {type: string}}
                sync:
                  type: object
                  properties:
                    syncOnly:
                      type: array
                      items:
                        type: object
                        properties:
                          group: {type: string}
                          version: {type: string}
                          kind: {type: string}
