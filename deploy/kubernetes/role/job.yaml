# What every role's Job has. Each Job gives its own `command`, and these `args` follow it.
apiVersion: batch/v1
kind: Job
metadata:
  name: every-role
  labels: {app.kubernetes.io/name: apex-trader}
spec:
  template:
    metadata:
      labels: {app.kubernetes.io/name: apex-trader}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9464"}
    spec:
      restartPolicy: Never
      subdomain: apex-roles
      # A role has nothing to save on the way out, and a frozen one never answers SIGTERM.
      terminationGracePeriodSeconds: 5
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        fsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: role
          image: apex-trader
          imagePullPolicy: IfNotPresent
          # The patience outlasts a first pull of the image, and a Job's fifth back-off of 160 s.
          args: [--tls=/tls, --metrics=0.0.0.0:9464, --patience=300]
          ports: [{name: metrics, containerPort: 9464}]
          # The kubelet's gRPC probes cannot use TLS.
          startupProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 90
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            timeoutSeconds: 5
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            readOnlyRootFilesystem: true
          volumeMounts:
            - {name: tls, mountPath: /tls}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tls, secret: {secretName: apex-tls, defaultMode: 0440}}
        - {name: tmp, emptyDir: {}}
