apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: constrainttemplates.templates.gatekeeper.sh}
spec:
  group: templates.gatekeeper.sh
  names: {kind: ConstraintTemplate, plural: constrainttemplates}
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
                crd:
                  type: object
                  properties:
                    spec:
                      type: object
                      properties:
                        names:
                          type: object
                          properties:
                            kind: {type: string}
                targets:
                  type: array
                  items:
                    type: object
                    properties:
                      target: {type: string}
                      code:
                        type: array
                        items:
                          type: object
                          required: [engine, source]
                          properties:
                            engine: {type: string}
                            source: {x-kubernetes-preserve-unknown-fields: true}
