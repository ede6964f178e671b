apiVersion: apps/v1
kind: Deployment
metadata:
  name: apex-prometheus
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: apex-prometheus}
  template:
    metadata:
      labels: {app.kubernetes.io/name: apex-prometheus}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65534
        fsGroup: 65534
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: prometheus
          image: prom/prometheus:v3.5.0
          ports: [{name: http, containerPort: 9090}]
          readinessProbe:
            httpGet: {path: /-/ready, port: http}
          resources:
            requests: {cpu: 50m, memory: 128Mi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            readOnlyRootFilesystem: true
          volumeMounts:
            - {name: configuration, mountPath: /etc/prometheus}
            - {name: data, mountPath: /prometheus}
      volumes:
        - {name: configuration, configMap: {name: apex-prometheus}}
        - {name: data, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata:
  name: apex-prometheus
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: apex-prometheus}
  ports: [{name: http, port: 9090}]
