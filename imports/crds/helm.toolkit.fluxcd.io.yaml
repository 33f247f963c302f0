apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: helmreleases.helm.toolkit.fluxcd.io}
spec:
  group: helm.toolkit.fluxcd.io
  names: {kind: HelmRelease, plural: helmreleases}
  scope: Namespaced
  versions:
    - name: v2
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            metadata: {type: object}
            spec:
              type: object
              required: [interval]
              properties:
                interval: {type: string}
                timeout: {type: string}
                releaseName: {type: string}
                chart:
                  type: object
                  required: [spec]
                  properties:
                    spec:
                      type: object
                      required: [chart, sourceRef]
                      properties:
                        chart: {type: string}
                        version: {type: string}
                        reconcileStrategy: {type: string}
                        sourceRef:
                          type: object
                          required: [kind, name]
                          properties:
                            kind: {type: string}
                            name: {type: string}
                            namespace: {type: string}
                install:
                  type: object
                  properties:
                    crds: {type: string}
                    remediation:
                      type: object
                      properties:
                        retries: {type: integer}
                upgrade:
                  type: object
                  properties:
                    crds: {type: string}
                    remediation:
                      type: object
                      properties:
                        retries: {type: integer}
                values: {x-kubernetes-preserve-unknown-fields: true}
