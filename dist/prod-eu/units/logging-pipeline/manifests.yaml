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
        cpu: "2000m"
        memory: "1500Mi"
      requests:
        cpu: "1000m"
        memory: "700Mi"
    tolerations:
      - effect: NoSchedule
        key: pool
        value: infra
    configReloaderResources:
      requests:
        cpu: "10m"
        memory: "32Mi"
    configCheckResources:
      requests:
        cpu: "50m"
        memory: "128Mi"
    scaling:
      replicas: 2
---
apiVersion: logging.banzaicloud.io/v1beta1
kind: FluentbitAgent
metadata:
  name: infra
spec:
  filterKubernetes:
    Merge_Log: "Off"
  forwardOptions:
    Require_ack_response: true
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
  containerOverrides:
    resources:
      requests:
        cpu: "10m"
        memory: "32Mi"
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
      containerOverrides:
        resources:
          requests:
            cpu: "10m"
            memory: "32Mi"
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
    - containerOverrides:
        resources:
          requests:
            cpu: "10m"
            memory: "32Mi"
      image:
        repository: ghcr.io/fluent/fluent-bit
        tag: "5.0.5"
      maxEntries: 100
      name: docker
      systemdFilter: docker.service
    - containerOverrides:
        resources:
          requests:
            cpu: "10m"
            memory: "32Mi"
      image:
        repository: ghcr.io/fluent/fluent-bit
        tag: "5.0.5"
      maxEntries: 100
      name: containerd
      systemdFilter: containerd.service
    - containerOverrides:
        resources:
          requests:
            cpu: "10m"
            memory: "32Mi"
      image:
        repository: ghcr.io/fluent/fluent-bit
        tag: "5.0.5"
      maxEntries: 100
      name: kubelet
      systemdFilter: kubelet.service
    - containerOverrides:
        resources:
          requests:
            cpu: "10m"
            memory: "32Mi"
      image:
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
    - containerOverrides:
        resources:
          requests:
            cpu: "10m"
            memory: "32Mi"
      image:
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
      overflow_action: block
      timekey: "10m"
      timekey_use_utc: true
      timekey_wait: "30s"
      total_limit_size: "409m"
    check_apikey_on_start: "false"
    check_bucket: "false"
    force_path_style: "true"
    path: "fluentd-errors/${tag}/%Y/%m/%d/"
    s3_bucket: example-logs-prod-eu
    s3_region: eu-west-1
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
    - record_modifier:
        records:
          - "_unused": "${key = record.key?('log') ? 'log' : 'message'; record[key] = record[key].dup.force_encoding('UTF-8').scrub if record[key].is_a?(String)}"
        remove_keys: "_unused"
    - record_modifier:
        records:
          - "_unused": "${key = record.key?('log') ? 'log' : 'message'; fields = begin; JSON.parse(record[key], max_nesting: 64).tap { |map| map.to_msgpack; JSON.generate(map) } if record[key].match?(/\\A\\s*\\{/); rescue StandardError; nil; end; record.delete(key) if fields && !fields.empty?; fields&.each do |name, value|; name = 'app_' + name if name.match?(/\\A(\\W*kubernetes|@timestamp\\z|_)/); name = 'app_' + name while record.key?(name); record[name] = value; end}"
        remove_keys: "_unused"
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
      flush_interval: "10s"
      flush_mode: interval
      flush_thread_count: 8
      overflow_action: block
      queued_chunks_limit_size: 256
      retry_forever: true
      retry_max_interval: "30"
      tags: tag
      total_limit_size: "6144m"
    extra_labels:
      collector: "#{Socket.gethostname}"
      flow: kubernetes
    include_thread_label: false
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
    - record_modifier:
        records:
          - "_unused": "${key = record.key?('log') ? 'log' : 'message'; record[key] = record[key].dup.force_encoding('UTF-8').scrub if record[key].is_a?(String)}"
        remove_keys: "_unused"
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
      flush_interval: "10s"
      flush_mode: interval
      flush_thread_count: 8
      overflow_action: block
      queued_chunks_limit_size: 256
      retry_forever: true
      retry_max_interval: "30"
      tags: tag
      total_limit_size: "2867m"
    extra_labels:
      collector: "#{Socket.gethostname}"
      flow: infra
    include_thread_label: false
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
    - record_modifier:
        records:
          - "_unused": "${key = record.key?('log') ? 'log' : 'message'; record[key] = record[key].dup.force_encoding('UTF-8').scrub if record[key].is_a?(String)}"
        remove_keys: "_unused"
    - parser:
        emit_invalid_record_to_error: false
        key_name: message
        parse:
          patterns:
            - expression: "/^(?<client_ip>\\S+):\\d+ \\[(?<time_local>[^\\]]+)\\] (?<frontend>\\S+) (?<backend>(?<backend_name>[^\\s/]+))\\/(?<server>\\S+) (?<request_time>-?\\d+)\\/-?\\d+\\/-?\\d+\\/(?<response_time>-?\\d+)\\/\\+?(?<request_time_ms>-?\\d+) (?<status>(?<upstream_status>-?\\d+)) \\+?(?<bytes_read>(?<body_bytes_sent>\\d+)) [^\"]*\"(?<method>\\S+) (?<path>\\S+) (?<http_version>[^\\s\"]+)\"(?: \"(?<hostname>(?:[^\"\\\\]|\\\\.)*)\" \"(?<http_referer>(?:[^\"\\\\]|\\\\.)*)\" \"(?<http_user_agent>(?:[^\"\\\\]|\\\\.)*)\")?(?: (?<server_addr>\\S+) (?<request_length>\\d+) (?<request_id>\\S+))?$/"
              format: regexp
              types: "status:integer,upstream_status:integer,bytes_read:integer,body_bytes_sent:integer,request_length:integer,request_time:integer,response_time:integer,request_time_ms:integer"
            - expression: "/^(?<logtime>\\d{4}\\/\\d\\d\\/\\d\\d [\\d:]+) (?<log_level>[A-Z]+) /"
              format: regexp
          type: multi_format
        reserve_data: true
        reserve_time: true
    - record_modifier:
        records:
          - "_unused": "${status = record['status'].to_i; record.merge!('status_code' => status.to_s, 'status_class' => (status / 100).to_s + 'xx') if status > 0}"
        remove_keys: "_unused"
    - record_modifier:
        records:
          - "_method": "${record['method']&.then { |method| %w[GET HEAD POST PUT PATCH DELETE OPTIONS].include?(method) ? method : 'OTHER' }}"
          - "_hostname": "${routed = !(record['proxy_upstream_name'] || record['backend']).to_s.match?(/\\A(-?|upstream-default-backend|https?|.*_default-local-service_.*)\\z/); record['hostname'][0, 253] if routed && record['hostname']}"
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
      flush_interval: "10s"
      flush_mode: interval
      flush_thread_count: 4
      overflow_action: block
      queued_chunks_limit_size: 256
      retry_forever: true
      retry_max_interval: "30"
      tags: tag
      total_limit_size: "1638m"
    extra_labels:
      collector: "#{Socket.gethostname}"
      flow: ingress-haproxy
    include_thread_label: false
    labels:
      container: "$.kubernetes.container_name"
      host: "$.kubernetes.host"
      hostname: "$._hostname"
      method: "$._method"
      namespace: "$.kubernetes.namespace_name"
      pod: "$.kubernetes.pod_name"
      status_class: "$.status_class"
      status_code: "$.status_code"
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
    - record_modifier:
        records:
          - "_unused": "${key = record.key?('log') ? 'log' : 'message'; record[key] = record[key].dup.force_encoding('UTF-8').scrub if record[key].is_a?(String)}"
        remove_keys: "_unused"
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
      flush_interval: "10s"
      flush_mode: interval
      flush_thread_count: 4
      overflow_action: block
      queued_chunks_limit_size: 256
      retry_forever: true
      retry_max_interval: "30"
      tags: tag
      total_limit_size: "1228m"
    extra_labels:
      collector: "#{Socket.gethostname}"
      flow: audit
    include_thread_label: false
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
    - record_modifier:
        records:
          - "_unused": "${key = record.key?('log') ? 'log' : 'message'; record[key] = record[key].dup.force_encoding('UTF-8').scrub if record[key].is_a?(String)}"
        remove_keys: "_unused"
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
      flush_interval: "10s"
      flush_mode: interval
      flush_thread_count: 4
      overflow_action: block
      queued_chunks_limit_size: 256
      retry_forever: true
      retry_max_interval: "30"
      tags: tag
      total_limit_size: "409m"
    extra_labels:
      collector: "#{Socket.gethostname}"
      flow: events
    include_thread_label: false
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
    - record_modifier:
        records:
          - "_unused": "${key = record.key?('log') ? 'log' : 'message'; record[key] = record[key].dup.force_encoding('UTF-8').scrub if record[key].is_a?(String)}"
        remove_keys: "_unused"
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
      flush_interval: "10s"
      flush_mode: interval
      flush_thread_count: 4
      overflow_action: block
      queued_chunks_limit_size: 256
      retry_forever: true
      retry_max_interval: "30"
      tags: tag
      total_limit_size: "614m"
    extra_labels:
      collector: "#{Socket.gethostname}"
      flow: systemd
    include_thread_label: false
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
    - record_modifier:
        records:
          - "_unused": "${key = record.key?('log') ? 'log' : 'message'; record[key] = record[key].dup.force_encoding('UTF-8').scrub if record[key].is_a?(String)}"
        remove_keys: "_unused"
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
      flush_interval: "10s"
      flush_mode: interval
      flush_thread_count: 4
      overflow_action: block
      queued_chunks_limit_size: 256
      retry_forever: true
      retry_max_interval: "30"
      tags: tag
      total_limit_size: "409m"
    extra_labels:
      collector: "#{Socket.gethostname}"
      flow: systemd-etcd
    include_thread_label: false
    labels:
      container: "$.kubernetes.container_name"
      host: "$.kubernetes.host"
      namespace: "$.kubernetes.namespace_name"
      pod: "$.kubernetes.pod_name"
    url: "http://loki-distributed-gateway.logging.svc"
