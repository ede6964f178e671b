# One learner with its replay server and actors. base/run.env and base/settings.toml say what it
# trains, and image/ says where the image is.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [base]
components: [image]
