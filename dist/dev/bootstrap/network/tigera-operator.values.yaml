defaultFelixConfiguration:
  enabled: true
  prometheusMetricsEnabled: true
  prometheusMetricsHost: "127.0.0.1"
  prometheusMetricsPort: 9091
goldmane:
  enabled: true
  goldmaneDeployment:
    spec:
      template:
        spec:
          containers:
            - name: goldmane
              resources:
                requests:
                  cpu: "20m"
                  memory: "64Mi"
installation:
  calicoNodeDaemonSet:
    spec:
      template:
        spec:
          containers:
            - name: calico-node
              resources:
                requests:
                  cpu: "100m"
                  memory: "128Mi"
          initContainers:
            - name: install-cni
              resources:
                requests:
                  cpu: "10m"
                  memory: "32Mi"
            - name: flexvol-driver
              resources:
                requests:
                  cpu: "10m"
                  memory: "32Mi"
            - name: ebpf-bootstrap
              resources:
                requests:
                  cpu: "10m"
                  memory: "32Mi"
  csiNodeDriverDaemonSet:
    spec:
      template:
        spec:
          containers:
            - name: calico-csi
              resources:
                requests:
                  cpu: "10m"
                  memory: "32Mi"
            - name: csi-node-driver-registrar
              resources:
                requests:
                  cpu: "10m"
                  memory: "32Mi"
  typhaDeployment:
    spec:
      template:
        spec:
          containers:
            - name: calico-typha
              resources:
                requests:
                  cpu: "50m"
                  memory: "64Mi"
  calicoKubeControllersDeployment:
    spec:
      template:
        spec:
          containers:
            - name: calico-kube-controllers
              resources:
                requests:
                  cpu: "20m"
                  memory: "64Mi"
whisker:
  enabled: true
  whiskerDeployment:
    spec:
      template:
        spec:
          containers:
            - name: whisker
              resources:
                requests:
                  cpu: "10m"
                  memory: "32Mi"
            - name: whisker-backend
              resources:
                requests:
                  cpu: "10m"
                  memory: "32Mi"
resources:
  requests:
    cpu: "50m"
    memory: "128Mi"
apiServer:
  apiServerDeployment:
    spec:
      template:
        spec:
          containers:
            - name: calico-apiserver
              resources:
                requests:
                  cpu: "20m"
                  memory: "64Mi"
