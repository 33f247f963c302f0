- op: add
  path: "/spec/template/spec/containers/0/args/-"
  value: "--feature-gates=CancelHealthCheckOnNewRevision=true"
