# It asks for no password, so it has no Service: reach it with `kubectl port-forward`.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: apex-grafana
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: apex-grafana}
  template:
    metadata:
      labels: {app.kubernetes.io/name: apex-grafana}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 472
        fsGroup: 472
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: grafana
          image: grafana/grafana:12.1.0
          env: [{name: GF_SERVER_HTTP_ADDR, value: 127.0.0.1}]
          resources:
            requests: {cpu: 50m, memory: 128Mi}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: configuration, mountPath: /etc/grafana}
            - {name: data, mountPath: /var/lib/grafana}
      volumes:
        - name: configuration
          configMap:
            name: apex-grafana
            items:
              - {key: grafana.ini, path: grafana.ini}
              - {key: datasource.yml, path: provisioning/datasources/apex.yml}
              - {key: provider.yml, path: provisioning/dashboards/apex.yml}
              - {key: dashboard.json, path: dashboards/apex.json}
        - {name: data, emptyDir: {}}
