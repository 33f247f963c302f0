apiVersion: policies.kyverno.io/v1
kind: ValidatingPolicy
metadata:
  name: disallow-latest-tag
spec:
  matchConditions:
    - expression: "!(request.namespace in [\"cert-manager\",\"flux-system\",\"forecastle\",\"ingress-haproxy\",\"kube-system\",\"kyverno\",\"logging\",\"monitoring\",\"velero\"])"
      name: not-exempt
  matchConstraints:
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - v1
        operations:
          - CREATE
          - UPDATE
        resources:
          - pods
  validationActions:
    - Deny
  validations:
    - expression: "(object.spec.containers + object.spec.?initContainers.orValue([])).all(one, one.image.matches('@|:[^/:]+$') && !one.image.endsWith(':latest'))"
      message: "Name every image by a digest or by a tag other than latest."
---
apiVersion: policies.kyverno.io/v1
kind: ValidatingPolicy
metadata:
  name: require-pod-probes
spec:
  matchConditions:
    - expression: "!(request.namespace in [\"cert-manager\",\"flux-system\",\"forecastle\",\"ingress-haproxy\",\"kube-system\",\"kyverno\",\"logging\",\"monitoring\",\"velero\"])"
      name: not-exempt
  matchConstraints:
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - v1
        operations:
          - CREATE
          - UPDATE
        resources:
          - pods
  validationActions:
    - Deny
  validations:
    - expression: "object.spec.?restartPolicy.orValue('Always') != 'Always' || object.spec.containers.all(one, has(one.livenessProbe) || has(one.readinessProbe) || has(one.startupProbe))"
      message: "Give every container of a long-running pod a liveness, readiness or startup probe."
---
apiVersion: policies.kyverno.io/v1
kind: ValidatingPolicy
metadata:
  name: unique-ingress-host-and-path
spec:
  matchConditions:
    - expression: "!(request.namespace in [\"cert-manager\",\"flux-system\",\"forecastle\",\"ingress-haproxy\",\"kube-system\",\"kyverno\",\"logging\",\"monitoring\",\"velero\"])"
      name: not-exempt
  matchConstraints:
    resourceRules:
      - apiGroups:
          - networking.k8s.io
        apiVersions:
          - v1
        operations:
          - CREATE
          - UPDATE
        resources:
          - ingresses
  validationActions:
    - Deny
  validations:
    - expression: "!variables.others.exists(other, other.spec.?rules.orValue([]).map(rule, rule.?http.?paths.orValue([]).map(path, rule.?host.orValue('*') + path.?path.orValue('/'))).exists(taken, taken.exists(address, variables.wanted.exists(own, address in own))))"
      message: "Another Ingress has this host and path."
  variables:
    - expression: "resource.List('networking.k8s.io/v1', 'ingresses', '').?items.orValue([]).filter(other, other.metadata.name != object.metadata.name || other.metadata.namespace != object.metadata.namespace)"
      name: others
    - expression: "object.spec.?rules.orValue([]).map(rule, rule.?http.?paths.orValue([]).map(path, rule.?host.orValue('*') + path.?path.orValue('/')))"
      name: wanted
---
apiVersion: source.toolkit.fluxcd.io/v1
kind: HelmRepository
metadata:
  name: kyverno-policies
  namespace: kyverno
spec:
  interval: "1h"
  url: "https://kyverno.github.io/kyverno"
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: kyverno-policies
  namespace: kyverno
spec:
  chart:
    spec:
      chart: kyverno-policies
      sourceRef:
        kind: HelmRepository
        name: kyverno-policies
      version: "3.9.0"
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
  releaseName: kyverno-policies
  timeout: "10m"
  upgrade:
    crds: CreateReplace
    remediation:
      retries: -1
  values:
    podSecurityPolicies:
      - disallow-capabilities
      - disallow-capabilities-strict
      - disallow-host-namespaces
      - disallow-host-path
      - disallow-host-ports
      - disallow-privilege-escalation
      - disallow-privileged-containers
      - disallow-proc-mount
      - require-run-as-nonroot
      - restrict-sysctls
    podSecurityStandard: custom
    validationFailureAction: Enforce
    vpolExclude:
      excludeNamespaces:
        - cert-manager
        - flux-system
        - forecastle
        - ingress-haproxy
        - kube-system
        - kyverno
        - logging
        - monitoring
        - velero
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
