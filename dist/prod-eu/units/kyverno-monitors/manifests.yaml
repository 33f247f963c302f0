apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: kyverno
  namespace: kyverno
spec:
  endpoints:
    - port: metrics-port
  selector:
    matchLabels:
      app.kubernetes.io/part-of: kyverno
