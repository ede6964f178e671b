apiVersion: 1
providers:
  - name: apex-trader
    type: file
    options:
      path: /etc/grafana/dashboards
