# The lead, and further learners that take groups from its queue. size.env says how many.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../base, jobs.yaml]
components: [../role, ../image]

configMapGenerator:
  - name: apex-size
    envs: [size.env]

replacements:
  - source: {kind: ConfigMap, name: apex-size, fieldPath: data.FURTHER_LEARNERS}
    targets:
      - select: {kind: Job, name: apex-further-learner}
        fieldPaths: [spec.parallelism, spec.completions]
      - select: {kind: Job, name: apex-further-replay}
        fieldPaths: [spec.parallelism, spec.completions]
  - source: {kind: ConfigMap, name: apex-size, fieldPath: data.FURTHER_ACTORS}
    targets:
      - select: {kind: Job, name: apex-further-actor}
        fieldPaths: [spec.parallelism, spec.completions]
