apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - path: job.yaml
    target: {kind: Job}
  - path: helper.yaml
    target: {kind: Job, name: "apex-(replay|actor|further-.*)"}
