# Learner i has replay server i, and the actors whose index is i modulo the number of learners.
# The counts come from size.env.
apiVersion: batch/v1
kind: Job
metadata:
  name: apex-further-learner
spec:
  completionMode: Indexed
  parallelism: 0
  completions: 0
  backoffLimitPerIndex: 5
  template:
    metadata:
      labels: {app.kubernetes.io/component: further-learner}
    spec:
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector:
                  matchExpressions:
                    - {key: app.kubernetes.io/component, operator: In, values: [learner, further-learner]}
      containers:
        - name: role
          command:
            - apex-learner
            - --join=apex-learner:7702
            - --listen=0.0.0.0:7702
            - --replay=apex-further-replay-$(JOB_COMPLETION_INDEX).apex-roles:7701
            - --linger=15
          resources:
            requests: {cpu: "1", memory: 1Gi}
            limits: {cpu: "2"}  # Also the number of groups that it trains at once.
---
apiVersion: batch/v1
kind: Job
metadata:
  name: apex-further-replay
spec:
  completionMode: Indexed
  parallelism: 0
  completions: 0
  backoffLimitPerIndex: 5
  template:
    metadata:
      labels: {app.kubernetes.io/component: further-replay}
    spec:
      containers:
        - name: role
          command: [apex-replay, --listen=0.0.0.0:7701]
          resources:
            requests: {cpu: 200m, memory: 256Mi}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: apex-further-actor
spec:
  completionMode: Indexed
  parallelism: 0
  completions: 0
  backoffLimitPerIndex: 5
  template:
    metadata:
      labels: {app.kubernetes.io/component: further-actor}
    spec:
      containers:
        - name: role
          command:
            - sh
            - -c
            - >-
              exec apex-actor "$@"
              --learner=apex-further-learner-$((JOB_COMPLETION_INDEX % FURTHER_LEARNERS)).apex-roles:7702
            - sh
          envFrom: [configMapRef: {name: apex-size}]
          resources:
            requests: {cpu: 50m, memory: 128Mi}
