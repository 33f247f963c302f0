defaultFelixConfiguration:
  enabled: true
  prometheusMetricsEnabled: true
  prometheusMetricsHost: "127.0.0.1"
  prometheusMetricsPort: 9091
goldmane:
  enabled: true
installation: {}
whisker:
  enabled: true
