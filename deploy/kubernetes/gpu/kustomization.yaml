# The learner's update on one GPU. Every role runs the CUDA image, because builds must match.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../base]

images:
  - name: apex-trader
    newName: apex-trader
    newTag: cuda

patches:
  - target: {kind: Job, name: apex-learner}
    patch: |
      - op: add
        path: /spec/template/spec/containers/0/command/-
        value: --set=train.device=cuda
      - op: add
        path: /spec/template/spec/containers/0/resources/limits/nvidia.com~1gpu
        value: 1
      - op: replace
        path: /spec/template/spec/containers/0/resources/requests/memory
        value: 4Gi
      - op: add
        path: /spec/template/spec/tolerations
        value: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]
