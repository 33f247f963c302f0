apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: schedules.velero.io}
spec:
  group: velero.io
  names: {kind: Schedule, plural: schedules}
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
              required: [schedule, template]
              properties:
                schedule: {type: string}
                template:
                  type: object
                  properties:
                    includeClusterResources: {type: boolean}
                    includedNamespaces: {type: array, items: {type: string}}
                    snapshotMoveData: {type: boolean}
                    snapshotVolumes: {type: boolean}
                    ttl: {type: string}
