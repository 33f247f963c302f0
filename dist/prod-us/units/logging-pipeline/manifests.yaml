apiVersion: logging.banzaicloud.io/v1beta1
kind: Logging
metadata:
  name: infra
spec:
  controlNamespace: logging
  enableRecreateWorkloadOnImmutableFieldChange: true
  errorOutputRef: errors
  fluentd:
    affinity:
      podAntiAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
          - podAffinityTerm:
              labelSelector:
                matchLabels:
                  app.kubernetes.io/component: fluentd
                  app.kubernetes.io/name: fluentd
              topologyKey: kubernetes.io/hostname
            weight: 100
    bufferStorageVolume:
      pvc:
        spec:
          accessModes:
            - ReadWriteOnce
          resources:
            requests:
              storage: "20Gi"
    configReloaderImage:
      repository: ghcr.io/kube-logging/logging-operator/config-reloader
      tag: "6.7.0"
    envVars:
      - name: AWS_ACCESS_KEY_ID
        valueFrom:
          secretKeyRef:
            key: accessKeyId
            name: logs-bucket
      - name: AWS_SECRET_ACCESS_KEY
        valueFrom:
          secretKeyRef:
            key: secretAccessKey
            name: logs-bucket
    image:
      repository: ghcr.io/kube-logging/logging-operator/fluentd
      tag: "6.7.0-full"
    metrics:
      enabled: true
    nodeSelector:
      pool: infra
    resources:
      limits:
        cpu: "1000m"
        memory: "600Mi"
      requests:
        cpu: "300m"
        memory: "400Mi"
    scaling:
      replicas: 2
    tolerations:
      - effect: NoSchedule
        key: pool
        value: infra
---
apiVersion: logging.banzaicloud.io/v1beta1
kind: FluentbitAgent
metadata:
  name: infra
spec:
  image:
    repository: ghcr.io/fluent/fluent-bit
    tag: "5.0.5"
  inputTail:
    Ignore_Older: "86400s"
    Mem_Buf_Limit: "150MB"
  metrics:
    enabled: true
  nodeSelector:
    kubernetes.io/os: linux
  positiondb:
    hostPath:
      path: "/var/log/infra-fluentbit-pos"
  resources:
    limits:
      cpu: "200m"
      memory: "300M"
    requests:
      cpu: "100m"
      memory: "100M"
  tolerations:
    - operator: Exists
---
apiVersion: logging-extensions.banzaicloud.io/v1alpha1
kind: EventTailer
metadata:
  name: kubernetes
spec:
  controlNamespace: logging
  image:
    repository: ghcr.io/kube-logging/eventrouter
    tag: "1.0.0"
  workloadOverrides:
    nodeSelector:
      pool: infra
    tolerations:
      - effect: NoSchedule
        key: pool
        value: infra
---
apiVersion: logging-extensions.banzaicloud.io/v1alpha1
kind: HostTailer
metadata:
  name: audit
  namespace: logging
spec:
  fileTailers:
    - buffer_max_size: "256k"
      image:
        repository: ghcr.io/fluent/fluent-bit
        tag: "5.0.5"
      name: audit
      path: "/var/log/kubernetes/kube-apiserver-audit.log"
  workloadOverrides:
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
            - matchExpressions:
                - key: node-role.kubernetes.io/control-plane
                  operator: Exists
            - matchExpressions:
                - key: node-role.kubernetes.io/master
                  operator: Exists
    nodeSelector:
      kubernetes.io/os: linux
    tolerations:
      - operator: Exists
---
apiVersion: logging-extensions.banzaicloud.io/v1alpha1
kind: HostTailer
metadata:
  name: systemd-common
  namespace: logging
spec:
  systemdTailers:
    - image:
        repository: ghcr.io/fluent/fluent-bit
        tag: "5.0.5"
      maxEntries: 100
      name: docker
      systemdFilter: docker.service
    - image:
        repository: ghcr.io/fluent/fluent-bit
        tag: "5.0.5"
      maxEntries: 100
      name: containerd
      systemdFilter: containerd.service
    - image:
        repository: ghcr.io/fluent/fluent-bit
        tag: "5.0.5"
      maxEntries: 100
      name: kubelet
      systemdFilter: kubelet.service
    - image:
        repository: ghcr.io/fluent/fluent-bit
        tag: "5.0.5"
      maxEntries: 100
      name: ssh
      systemdFilter: ssh.service
  workloadOverrides:
    nodeSelector:
      kubernetes.io/os: linux
    tolerations:
      - operator: Exists
---
apiVersion: logging-extensions.banzaicloud.io/v1alpha1
kind: HostTailer
metadata:
  name: systemd-etcd
  namespace: logging
spec:
  systemdTailers:
    - image:
        repository: ghcr.io/fluent/fluent-bit
        tag: "5.0.5"
      maxEntries: 100
      name: etcd
      systemdFilter: etcd.service
  workloadOverrides:
    affinity:
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution:
          nodeSelectorTerms:
            - matchExpressions:
                - key: node-role.kubernetes.io/control-plane
                  operator: Exists
            - matchExpressions:
                - key: node-role.kubernetes.io/master
                  operator: Exists
    nodeSelector:
      kubernetes.io/os: linux
    tolerations:
      - operator: Exists
---
apiVersion: logging.banzaicloud.io/v1beta1
kind: ClusterOutput
metadata:
  name: errors
  namespace: logging
spec:
  s3:
    auto_create_bucket: "false"
    buffer:
      timekey: "10m"
      timekey_use_utc: true
      timekey_wait: "30s"
    check_apikey_on_start: "false"
    check_bucket: "false"
    force_path_style: "true"
    path: "fluentd-errors/${tag}/%Y/%m/%d/"
    s3_bucket: example-logs-prod-us
    s3_region: us-east-2
---
apiVersion: logging.banzaicloud.io/v1beta1
kind: ClusterFlow
metadata:
  name: kubernetes
  namespace: logging
spec:
  filters:
    - dedot:
        de_dot_nested: true
        de_dot_separator: "_"
    - parser:
        emit_invalid_record_to_error: false
        key_name: message
        parse:
          type: json
        remove_key_name_field: true
        reserve_data: true
        reserve_time: true
  globalOutputRefs:
    - kubernetes
  match:
    - exclude:
        namespaces:
          - cert-manager
          - flux-system
          - forecastle
          - ingress-haproxy
          - kube-system
          - kyverno
          - logging
          - monitoring
          - velero
    - select: {}
---
apiVersion: logging.banzaicloud.io/v1beta1
kind: ClusterOutput
metadata:
  name: kubernetes
  namespace: logging
spec:
  loki:
    buffer:
      chunk_limit_size: "2m"
      overflow_action: block
      retry_forever: true
      retry_max_interval: "30"
      timekey: "1m"
      timekey_use_utc: true
      timekey_wait: "10s"
    extra_labels:
      flow: kubernetes
    labels:
      container: "$.kubernetes.container_name"
      host: "$.kubernetes.host"
      namespace: "$.kubernetes.namespace_name"
      pod: "$.kubernetes.pod_name"
    url: "http://loki-distributed-gateway.logging.svc"
---
apiVersion: logging.banzaicloud.io/v1beta1
kind: ClusterFlow
metadata:
  name: infra
  namespace: logging
spec:
  filters:
    - dedot:
        de_dot_nested: true
        de_dot_separator: "_"
  globalOutputRefs:
    - infra
  match:
    - exclude:
        labels:
          app.kubernetes.io/name: kubernetes-ingress
        namespaces:
          - ingress-haproxy
    - exclude:
        labels:
          app.kubernetes.io/name: host-tailer
        namespaces:
          - logging
    - exclude:
        labels:
          app.kubernetes.io/name: event-tailer
        namespaces:
          - logging
    - select:
        namespaces:
          - cert-manager
          - flux-system
          - forecastle
          - ingress-haproxy
          - kube-system
          - kyverno
          - logging
          - monitoring
          - velero
---
apiVersion: logging.banzaicloud.io/v1beta1
kind: ClusterOutput
metadata:
  name: infra
  namespace: logging
spec:
  loki:
    buffer:
      chunk_limit_size: "2m"
      overflow_action: block
      retry_forever: true
      retry_max_interval: "30"
      timekey: "1m"
      timekey_use_utc: true
      timekey_wait: "10s"
    extra_labels:
      flow: infra
    labels:
      container: "$.kubernetes.container_name"
      host: "$.kubernetes.host"
      namespace: "$.kubernetes.namespace_name"
      pod: "$.kubernetes.pod_name"
    url: "http://loki-distributed-gateway.logging.svc"
---
apiVersion: logging.banzaicloud.io/v1beta1
kind: Flow
metadata:
  name: ingress-haproxy
  namespace: ingress-haproxy
spec:
  filters:
    - dedot:
        de_dot_nested: true
        de_dot_separator: "_"
    - parser:
        emit_invalid_record_to_error: false
        key_name: message
        parse:
          patterns:
            - expression: "/(?<client_ip>\\S+):\\d+ \\[(?<time_local>[^\\]]+)\\] (?<frontend>\\S+) (?<backend>[^\\s/]+)\\/(?<server>\\S+) \\S+\\/\\+?(?<request_time_ms>-?\\d+) (?<status>-?\\d+) \\+?(?<bytes_read>\\d+) .*\"(?<method>\\S+) (?<path>\\S+)[^\"]*\"$/"
              format: regexp
              types: "status:integer,bytes_read:integer,request_time_ms:integer"
          type: multi_format
        reserve_data: true
        reserve_time: true
  localOutputRefs:
    - ingress-haproxy
  match:
    - select:
        labels:
          app.kubernetes.io/name: kubernetes-ingress
---
apiVersion: logging.banzaicloud.io/v1beta1
kind: Output
metadata:
  name: ingress-haproxy
  namespace: ingress-haproxy
spec:
  loki:
    buffer:
      chunk_limit_size: "2m"
      overflow_action: block
      retry_forever: true
      retry_max_interval: "30"
      timekey: "1m"
      timekey_use_utc: true
      timekey_wait: "10s"
    extra_labels:
      flow: ingress-haproxy
    labels:
      container: "$.kubernetes.container_name"
      host: "$.kubernetes.host"
      namespace: "$.kubernetes.namespace_name"
      pod: "$.kubernetes.pod_name"
    url: "http://loki-distributed-gateway.logging.svc"
---
apiVersion: logging.banzaicloud.io/v1beta1
kind: Flow
metadata:
  name: audit
  namespace: logging
spec:
  filters:
    - dedot:
        de_dot_nested: true
        de_dot_separator: "_"
  localOutputRefs:
    - audit
  match:
    - select:
        labels:
          app.kubernetes.io/instance: audit-host-tailer
---
apiVersion: logging.banzaicloud.io/v1beta1
kind: Output
metadata:
  name: audit
  namespace: logging
spec:
  loki:
    buffer:
      chunk_limit_size: "2m"
      overflow_action: block
      retry_forever: true
      retry_max_interval: "30"
      timekey: "1m"
      timekey_use_utc: true
      timekey_wait: "10s"
    extra_labels:
      flow: audit
    labels:
      container: "$.kubernetes.container_name"
      host: "$.kubernetes.host"
      namespace: "$.kubernetes.namespace_name"
      pod: "$.kubernetes.pod_name"
    url: "http://loki-distributed-gateway.logging.svc"
---
apiVersion: logging.banzaicloud.io/v1beta1
kind: Flow
metadata:
  name: events
  namespace: logging
spec:
  filters:
    - dedot:
        de_dot_nested: true
        de_dot_separator: "_"
  localOutputRefs:
    - events
  match:
    - select:
        labels:
          app.kubernetes.io/instance: kubernetes-event-tailer
---
apiVersion: logging.banzaicloud.io/v1beta1
kind: Output
metadata:
  name: events
  namespace: logging
spec:
  loki:
    buffer:
      chunk_limit_size: "2m"
      overflow_action: block
      retry_forever: true
      retry_max_interval: "30"
      timekey: "1m"
      timekey_use_utc: true
      timekey_wait: "10s"
    extra_labels:
      flow: events
    labels:
      container: "$.kubernetes.container_name"
      host: "$.kubernetes.host"
      namespace: "$.kubernetes.namespace_name"
      pod: "$.kubernetes.pod_name"
    url: "http://loki-distributed-gateway.logging.svc"
---
apiVersion: logging.banzaicloud.io/v1beta1
kind: Flow
metadata:
  name: systemd-common
  namespace: logging
spec:
  filters:
    - dedot:
        de_dot_nested: true
        de_dot_separator: "_"
  localOutputRefs:
    - systemd-common
  match:
    - select:
        labels:
          app.kubernetes.io/instance: systemd-common-host-tailer
---
apiVersion: logging.banzaicloud.io/v1beta1
kind: Output
metadata:
  name: systemd-common
  namespace: logging
spec:
  loki:
    buffer:
      chunk_limit_size: "2m"
      overflow_action: block
      retry_forever: true
      retry_max_interval: "30"
      timekey: "1m"
      timekey_use_utc: true
      timekey_wait: "10s"
    extra_labels:
      flow: systemd
    labels:
      container: "$.kubernetes.container_name"
      host: "$.kubernetes.host"
      namespace: "$.kubernetes.namespace_name"
      pod: "$.kubernetes.pod_name"
    url: "http://loki-distributed-gateway.logging.svc"
---
apiVersion: logging.banzaicloud.io/v1beta1
kind: Flow
metadata:
  name: systemd-etcd
  namespace: logging
spec:
  filters:
    - dedot:
        de_dot_nested: true
        de_dot_separator: "_"
  localOutputRefs:
    - systemd-etcd
  match:
    - select:
        labels:
          app.kubernetes.io/instance: systemd-etcd-host-tailer
---
apiVersion: logging.banzaicloud.io/v1beta1
kind: Output
metadata:
  name: systemd-etcd
  namespace: logging
spec:
  loki:
    buffer:
      chunk_limit_size: "2m"
      overflow_action: block
      retry_forever: true
      retry_max_interval: "30"
      timekey: "1m"
      timekey_use_utc: true
      timekey_wait: "10s"
    extra_labels:
      flow: systemd-etcd
    labels:
      container: "$.kubernetes.container_name"
      host: "$.kubernetes.host"
      namespace: "$.kubernetes.namespace_name"
      pod: "$.kubernetes.pod_name"
    url: "http://loki-distributed-gateway.logging.svc"
