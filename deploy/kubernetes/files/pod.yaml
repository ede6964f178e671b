# `kubectl cp` needs a running pod, to copy prices to the volume and results from it.
apiVersion: v1
kind: Pod
metadata:
  name: apex-files
spec:
  terminationGracePeriodSeconds: 1
  automountServiceAccountToken: false
  securityContext:
    runAsNonRoot: true
    runAsUser: 65532
    runAsGroup: 65532
    fsGroup: 65532
    seccompProfile: {type: RuntimeDefault}
  containers:
    - name: files
      image: apex-trader
      imagePullPolicy: IfNotPresent
      command: [sleep, infinity]
      resources:
        requests: {cpu: 10m, memory: 32Mi}
      securityContext:
        allowPrivilegeEscalation: false
        capabilities: {drop: [ALL]}
        readOnlyRootFilesystem: true
      volumeMounts:
        - {name: data, mountPath: /data}
        - {name: tmp, mountPath: /tmp}
  volumes:
    - {name: data, persistentVolumeClaim: {claimName: apex-data}}
    - {name: tmp, emptyDir: {}}
