goldmane:
  enabled: true
installation:
  nodeMetricsPort: 9091
  typhaMetricsPort: 9093
whisker:
  enabled: true
