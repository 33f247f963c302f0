apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: helmrepositories.source.toolkit.fluxcd.io}
spec:
  group: source.toolkit.fluxcd.io
  names: {kind: HelmRepository, plural: helmrepositories}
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
              required: [url]
              properties:
                url: {type: string}
                type: {type: string}
                interval: {type: string}
                secretRef:
                  type: object
                  required: [name]
                  properties:
                    name: {type: string}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gitrepositories.source.toolkit.fluxcd.io}
spec:
  group: source.toolkit.fluxcd.io
  names: {kind: GitRepository, plural: gitrepositories}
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
              required: [interval, url]
              properties:
                url: {type: string}
                interval: {type: string}
                ref:
                  type: object
                  properties:
                    branch: {type: string}
                    tag: {type: string}
                    commit: {type: string}
                    name: {type: string}
                secretRef:
                  type: object
                  required: [name]
                  properties:
                    name: {type: string}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: ocirepositories.source.toolkit.fluxcd.io}
spec:
  group: source.toolkit.fluxcd.io
  names: {kind: OCIRepository, plural: ocirepositories}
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
              required: [interval, url]
              properties:
                url: {type: string}
                interval: {type: string}
                ref:
                  type: object
                  properties:
                    tag: {type: string}
                secretRef:
                  type: object
                  required: [name]
                  properties:
                    name: {type: string}
