apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [jobs.yaml, services.yaml, network-policy.yaml]
components: [../role]

configMapGenerator:
  - name: apex-run
    envs: [run.env]
  - name: apex-settings
    files: [settings.toml]

replacements:
  - source: {kind: ConfigMap, name: apex-run, fieldPath: data.ACTORS}
    targets:
      - select: {kind: Job, name: apex-actor}
        fieldPaths: [spec.parallelism, spec.completions]
