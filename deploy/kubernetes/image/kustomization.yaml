# Where the cluster pulls the image from.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
images:
  - name: apex-trader
    newName: apex-trader
    newTag: local
