# Applied once, by itself. No run includes it, so that deleting a run leaves the results.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [claim.yaml]
