apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - path: workers.yaml
    target:
      kind: Deployment
      name: "(kustomize|helm)-controller"
  - path: cancel-waiting.yaml
    target:
      kind: Deployment
      name: "(kustomize|helm)-controller"
      labelSelector: "app.kubernetes.io/version notin (v2.6.0,v2.6.1,v2.6.2,v2.6.3,v2.6.4,v2.6.5,v2.6.6,v2.6.7,v2.6.8,v2.6.9,v2.7.0,v2.7.1,v2.7.2,v2.7.3,v2.7.4,v2.7.5,v2.7.6,v2.7.7,v2.7.8,v2.7.9)"
  - patch: |
      - op: add
        path: "/spec/ignore"
        value: |
          *.jpg
          *.jpeg
          *.gif
          *.png
          *.wmv
          *.flv
          *.tar.gz
          *.zip
          .github/
          .circleci/
          .travis.yml
          .gitlab-ci.yml
          appveyor.yml
          .drone.yml
          cloudbuild.yaml
          codeship-services.yml
          codeship-steps.yml
          .goreleaser.yml
          .sops.yaml
          .flux.yaml
          /dist/*
          !/dist/dev/
    target:
      kind: GitRepository
      name: flux-system
