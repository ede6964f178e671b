# ../role adds what the roles share: image, probes, TLS and security.
apiVersion: batch/v1
kind: Job
metadata:
  name: apex-learner
spec:
  backoffLimit: 5
  # Only the lead has a failure policy. With one, a pod is not replaced until it has ended, which a pod
  # on a dead node never does. That is right for the lead alone, whose volume takes one writer.
  podFailurePolicy:
    rules:
      - action: Ignore
        onPodConditions: [{type: DisruptionTarget, status: "True"}]
      # Bad input or settings would only be refused again.
      - action: FailJob
        onExitCodes: {operator: In, values: [2]}
  template:
    metadata:
      labels: {app.kubernetes.io/component: learner}
    spec:
      containers:
        - name: role
          command:
            - apex-learner
            - $(PRICES)
            - --out=$(OUT)
            - --resume
            - --config=/settings/settings.toml
            - --set=train.actors=$(ACTORS)
            - --listen=0.0.0.0:7702
            - --replay=apex-replay:7701
            - --linger=15
          envFrom: [configMapRef: {name: apex-run}]
          resources:
            requests: {cpu: "1", memory: 1Gi}
            limits: {cpu: "2"}  # Also the number of groups that it trains at once.
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: settings, mountPath: /settings}
      volumes:
        - {name: data, persistentVolumeClaim: {claimName: apex-data}}
        - {name: settings, configMap: {name: apex-settings}}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: apex-replay
spec:
  backoffLimit: 5
  template:
    metadata:
      labels: {app.kubernetes.io/component: replay}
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
  name: apex-actor
spec:
  completionMode: Indexed
  parallelism: 0  # Both are ACTORS in run.env.
  completions: 0
  backoffLimitPerIndex: 5
  template:
    metadata:
      labels: {app.kubernetes.io/component: actor}
    spec:
      containers:
        - name: role
          command: [apex-actor, --learner=apex-learner:7702]
          resources:
            requests: {cpu: 50m, memory: 128Mi}
