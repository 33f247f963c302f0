apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata:
  annotations:
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: kube-prometheus-stack
  namespace: monitoring
spec:
  interval: "1h"
  url: "https://prometheus-community.github.io/helm-charts"
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  annotations:
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: kube-prometheus-stack
  namespace: monitoring
spec:
  chart:
    spec:
      chart: kube-prometheus-stack
      sourceRef:
        kind: HelmRepository
        name: kube-prometheus-stack
      version: "88.5.3"
  driftDetection:
    ignore:
      - paths:
          - "/spec/replicas"
        target:
          kind: "Deployment|StatefulSet"
      - paths:
          - "/webhooks"
        target:
          kind: "(Mutating|Validating)WebhookConfiguration"
      - paths:
          - "/spec/conversion"
        target:
          kind: CustomResourceDefinition
      - paths:
          - "/spec/caBundle"
          - "/spec/insecureSkipTLSVerify"
        target:
          kind: APIService
      - paths:
          - "/spec/resources"
        target:
          kind: PersistentVolumeClaim
      - paths:
          - "/spec"
        target:
          group: operator.tigera.io
      - paths:
          - ""
        target:
          kind: Job
    mode: enabled
  install:
    crds: CreateReplace
    remediation:
      retries: -1
  interval: "10m"
  releaseName: kube-prometheus-stack
  timeout: "10m"
  upgrade:
    crds: CreateReplace
    remediation:
      retries: -1
  values:
    alertmanager:
      alertmanagerSpec:
        alertmanagerConfigMatcherStrategy:
          type: None
        alertmanagerConfigNamespaceSelector:
          matchLabels:
            kubernetes.io/metadata.name: monitoring
        externalUrl: "https://alertmanager.prod-eu.example.com"
        nodeSelector:
          pool: infra
        tolerations:
          - effect: NoSchedule
            key: pool
            value: infra
        resources:
          requests:
            cpu: "10m"
            memory: "100Mi"
        replicas: 1
      config:
        receivers:
          - name: "null"
        route:
          group_by:
            - alertname
          group_interval: "1s"
          group_wait: "30s"
          receiver: "null"
          repeat_interval: "1h"
          routes: []
    crds:
      enabled: false
    defaultRules:
      disabled:
        KubeControllerManagerDown: true
        KubeControllerManagerInstanceUnreachable: true
        KubeProxyDown: true
        KubeProxyInstanceUnreachable: true
        KubeSchedulerDown: true
        KubeSchedulerInstanceUnreachable: true
        TargetDown: true
        etcdInsufficientMembers: true
        etcdMembersDown: true
    grafana:
      additionalDataSources:
        - access: proxy
          name: Loki
          type: loki
          uid: loki
          url: "http://loki-distributed-gateway.logging.svc"
      admin:
        existingSecret: grafana-admin
        passwordKey: admin-password
        userKey: admin-user
      fullnameOverride: grafana
      grafana.ini:
        server:
          root_url: "https://grafana.prod-eu.example.com"
      nodeSelector:
        pool: infra
      service:
        port: 3000
      sidecar:
        dashboards:
          folderAnnotation: grafana-folder
          label: grafana-sighup-dashboard
          labelValue: ""
          provider:
            foldersFromFilesStructure: true
          searchNamespace: ALL
        datasources:
          label: grafana-sighup-datasource
          labelValue: ""
          searchNamespace: ALL
        resources:
          requests:
            cpu: "50m"
            memory: "100Mi"
        securityContext:
          readOnlyRootFilesystem: true
      testFramework:
        enabled: false
      tolerations:
        - effect: NoSchedule
          key: pool
          value: infra
      resources:
        requests:
          cpu: "100m"
          memory: "256Mi"
      containerSecurityContext:
        readOnlyRootFilesystem: true
      extraEmptyDirMounts:
        - name: writable
          mountPath: "/tmp"
    kube-state-metrics:
      customResourceState:
        config:
          spec:
            resources:
              - groupVersionKind:
                  group: kustomize.toolkit.fluxcd.io
                  kind: Kustomization
                  version: v1
                metricNamePrefix: gotk
                metrics:
                  - each:
                      info:
                        labelsFromPath:
                          name:
                            - metadata
                            - name
                      type: Info
                    help: "Whether a Kustomization is ready or suspended."
                    labelsFromPath:
                      namespace:
                        - metadata
                        - namespace
                      ready:
                        - status
                        - conditions
                        - "[type=Ready]"
                        - status
                      suspended:
                        - spec
                        - suspend
                    name: resource_info
              - groupVersionKind:
                  group: helm.toolkit.fluxcd.io
                  kind: HelmRelease
                  version: v2
                metricNamePrefix: gotk
                metrics:
                  - each:
                      info:
                        labelsFromPath:
                          name:
                            - metadata
                            - name
                      type: Info
                    help: "Whether a HelmRelease is ready or suspended."
                    labelsFromPath:
                      namespace:
                        - metadata
                        - namespace
                      ready:
                        - status
                        - conditions
                        - "[type=Ready]"
                        - status
                      suspended:
                        - spec
                        - suspend
                    name: resource_info
              - groupVersionKind:
                  group: source.toolkit.fluxcd.io
                  kind: GitRepository
                  version: v1
                metricNamePrefix: gotk
                metrics:
                  - each:
                      info:
                        labelsFromPath:
                          name:
                            - metadata
                            - name
                      type: Info
                    help: "Whether a GitRepository is ready or suspended."
                    labelsFromPath:
                      namespace:
                        - metadata
                        - namespace
                      ready:
                        - status
                        - conditions
                        - "[type=Ready]"
                        - status
                      suspended:
                        - spec
                        - suspend
                    name: resource_info
              - groupVersionKind:
                  group: source.toolkit.fluxcd.io
                  kind: OCIRepository
                  version: v1
                metricNamePrefix: gotk
                metrics:
                  - each:
                      info:
                        labelsFromPath:
                          name:
                            - metadata
                            - name
                      type: Info
                    help: "Whether a OCIRepository is ready or suspended."
                    labelsFromPath:
                      namespace:
                        - metadata
                        - namespace
                      ready:
                        - status
                        - conditions
                        - "[type=Ready]"
                        - status
                      suspended:
                        - spec
                        - suspend
                    name: resource_info
        enabled: true
      fullnameOverride: kube-state-metrics
      nodeSelector:
        pool: infra
      rbac:
        extraRules:
          - apiGroups:
              - kustomize.toolkit.fluxcd.io
            resources:
              - kustomizations
            verbs:
              - list
              - watch
          - apiGroups:
              - helm.toolkit.fluxcd.io
            resources:
              - helmreleases
            verbs:
              - list
              - watch
          - apiGroups:
              - source.toolkit.fluxcd.io
            resources:
              - gitrepositories
            verbs:
              - list
              - watch
          - apiGroups:
              - source.toolkit.fluxcd.io
            resources:
              - ocirepositories
            verbs:
              - list
              - watch
      tolerations:
        - effect: NoSchedule
          key: pool
          value: infra
      resources:
        requests:
          cpu: "10m"
          memory: "190Mi"
    nodeExporter:
      operatingSystems:
        aix:
          enabled: false
        darwin:
          enabled: false
    prometheus:
      prometheusSpec:
        externalLabels:
          k8s_cluster: prod-eu
        externalUrl: "https://prometheus.prod-eu.example.com"
        nodeSelector:
          pool: infra
        podMonitorSelectorNilUsesHelmValues: false
        probeSelectorNilUsesHelmValues: false
        resources:
          limits:
            cpu: "2000m"
            memory: "6Gi"
          requests:
            cpu: "500m"
            memory: "400Mi"
        retention: "30d"
        retentionSize: "120GB"
        ruleSelectorNilUsesHelmValues: false
        scrapeConfigSelectorNilUsesHelmValues: false
        serviceMonitorSelectorNilUsesHelmValues: false
        storageSpec:
          volumeClaimTemplate:
            spec:
              accessModes:
                - ReadWriteOnce
              resources:
                requests:
                  storage: "150Gi"
        tolerations:
          - effect: NoSchedule
            key: pool
            value: infra
        replicas: 1
    prometheus-node-exporter:
      fullnameOverride: node-exporter
      kubeRBACProxy:
        enabled: true
        port: 19100
        proxyEndpointsPort: 19101
        resources:
          requests:
            cpu: "10m"
            memory: "20Mi"
      prometheus:
        monitor:
          bearerTokenFile: "/var/run/secrets/kubernetes.io/serviceaccount/token"
          relabelings:
            - action: replace
              sourceLabels:
                - "__meta_kubernetes_pod_node_name"
              targetLabel: node
          scheme: https
          tlsConfig:
            insecureSkipVerify: true
      tolerations:
        - operator: Exists
      resources:
        requests:
          cpu: "100m"
          memory: "50Mi"
    prometheusOperator:
      admissionWebhooks:
        patch:
          nodeSelector:
            pool: infra
          tolerations:
            - effect: NoSchedule
              key: pool
              value: infra
          resources:
            requests:
              cpu: "10m"
              memory: "20Mi"
      fullnameOverride: prometheus-operator
      nodeSelector:
        pool: infra
      serviceMonitor:
        relabelings:
          - action: replace
            replacement: kube-prometheus-stack-operator
            targetLabel: job
      tolerations:
        - effect: NoSchedule
          key: pool
          value: infra
      resources:
        requests:
          cpu: "100m"
          memory: "100Mi"
      prometheusConfigReloader:
        resources:
          requests:
            cpu: "10m"
            memory: "50Mi"
  postRenderers:
    - kustomize:
        patches:
          - patch: |-
              # Data protection
              {"apiVersion":"v1","kind":"Any","metadata":{"name":"any","annotations":{"flotilla/protect":"default","helm.sh/resource-policy":"keep"}}}
            target:
              annotationSelector: "!flotilla/protect,helm.sh/resource-policy!=keep"
              group: ".+\\..+"
          - patch: |-
              # Data protection
              [{"op":"remove","path":"/metadata/annotations/flotilla~1protect"},{"op":"remove","path":"/metadata/annotations/helm.sh~1resource-policy"}]
            target:
              annotationSelector: "flotilla/protect=default"
              group: "admissionregistration\\.k8s\\.io|apiregistration\\.k8s\\.io|autoscaling\\.k8s\\.io|certificates\\.k8s\\.io|coordination\\.k8s\\.io|discovery\\.k8s\\.io|flowcontrol\\.apiserver\\.k8s\\.io|gateway\\.networking\\.k8s\\.io|networking\\.k8s\\.io|node\\.k8s\\.io|rbac\\.authorization\\.k8s\\.io|resource\\.k8s\\.io|scheduling\\.k8s\\.io|storage\\.k8s\\.io|cert-manager\\.io|cilium\\.io|config\\.gatekeeper\\.sh|constraints\\.gatekeeper\\.sh|external-secrets\\.io|flagger\\.app|forecastle\\.stakater\\.com|image\\.toolkit\\.fluxcd\\.io|ingress\\.v3\\.haproxy\\.org|kuma\\.io|kyverno\\.io|logging-extensions\\.banzaicloud\\.io|logging\\.banzaicloud\\.io|monitoring\\.coreos\\.com|mutations\\.gatekeeper\\.sh|networking\\.istio\\.io|notification\\.toolkit\\.fluxcd\\.io|operator\\.tigera\\.io|policies\\.kyverno\\.io|security\\.istio\\.io|source\\.toolkit\\.fluxcd\\.io|submariner\\.io|templates\\.gatekeeper\\.sh|traefik\\.io|velero\\.io"
          - patch: |-
              # Data protection
              {"apiVersion":"v1","kind":"Any","metadata":{"name":"any","annotations":{"helm.sh/resource-policy":"keep"}}}
            target:
              annotationSelector: "flotilla/protect!=false,helm.sh/resource-policy!=keep"
              kind: "Alertmanager|CustomResourceDefinition|Installation|Namespace|PersistentVolume|PersistentVolumeClaim|Prometheus|ThanosRuler"
          - patch: |-
              # Data protection
              {"apiVersion":"v1","kind":"Any","metadata":{"name":"any","annotations":{"helm.sh/resource-policy":"keep"}}}
            target:
              annotationSelector: "flotilla/protect=true"
          - patch: |-
              # Data protection
              [{"op":"add","path":"/spec/persistentVolumeClaimRetentionPolicy","value":{"whenDeleted":"Retain","whenScaled":"Retain"}}]
            target:
              annotationSelector: "flotilla/protect!=false"
              group: apps
              kind: StatefulSet
