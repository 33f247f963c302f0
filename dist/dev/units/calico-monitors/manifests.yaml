apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: calico-node
  namespace: calico-system
spec:
  endpoints:
    - port: metrics
  selector:
    matchLabels:
      k8s-app: calico-felix-metrics
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: calico-typha
  namespace: calico-system
spec:
  endpoints:
    - port: calico-typha-metrics
  selector:
    matchLabels:
      k8s-app: calico-typha-metrics
---
apiVersion: v1
kind: Service
metadata:
  labels:
    k8s-app: calico-felix-metrics
  name: calico-felix-metrics
  namespace: calico-system
spec:
  clusterIP: None
  ports:
    - name: metrics
      port: 9091
  selector:
    k8s-app: calico-node
