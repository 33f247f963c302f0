apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: validatingpolicies.policies.kyverno.io}
spec:
  group: policies.kyverno.io
  names: {kind: ValidatingPolicy, plural: validatingpolicies}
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
                validationActions: {type: array, items: {type: string}}
                matchConstraints:
                  type: object
                  properties:
                    resourceRules:
                      type: array
                      items:
                        type: object
                        properties:
                          apiGroups: {type: array, items: {type: string}}
                          apiVersions: {type: array, items: {type: string}}
                          operations: {type: array, items: {type: string}}
                          resources: {type: array, items: {type: string}}
                matchConditions:
                  type: array
                  items:
                    type: object
                    required: [name, expression]
                    properties:
                      name: {type: string}
                      expression: {type: string}
                variables:
                  type: array
                  items:
                    type: object
                    required: [name, expression]
                    properties:
                      name: {type: string}
                      expression: {type: string}
                validations:
                  type: array
                  items:
                    type: object
                    required: [expression]
                    properties:
                      expression: {type: string}
                      message: {type: string}
