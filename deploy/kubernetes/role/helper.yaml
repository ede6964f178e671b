# What the Jobs other than the lead's have. Their pods hold nothing, so one on a dead node is replaced
# well within the patience.
apiVersion: batch/v1
kind: Job
metadata:
  name: every-helper
spec:
  podReplacementPolicy: TerminatingOrFailed
  template:
    spec:
      tolerations:
        - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 15}
        - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 15}
      containers:
        - name: role
          # The lead's Job reports bad input. These would only be started again, and wait for it.
          args: [--tls=/tls, --metrics=0.0.0.0:9464, --patience=300, --succeed-when-dismissed]
