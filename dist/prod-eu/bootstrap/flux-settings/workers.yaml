- op: add
  path: "/spec/template/spec/containers/0/args/-"
  value: "--concurrent=50"
- op: add
  path: "/spec/template/spec/containers/0/args/-"
  value: "--requeue-dependency=5s"
