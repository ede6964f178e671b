# Prometheus and Grafana for a cluster that has none. Apply it in the run's namespace.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [prometheus/kubernetes.yaml, grafana/kubernetes.yaml]
configMapGenerator:
  - name: apex-prometheus
    files: [prometheus/prometheus.yml, prometheus/alerts.yml]
  - name: apex-grafana
    files:
      - grafana/grafana.ini
      - grafana/datasource.yml
      - grafana/provider.yml
      - grafana/dashboard.json
