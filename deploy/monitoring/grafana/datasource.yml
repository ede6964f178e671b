apiVersion: 1
datasources:
  - name: Prometheus
    uid: apex-prometheus
    type: prometheus
    access: proxy
    url: http://apex-prometheus:9090
    isDefault: true
    jsonData:
      timeInterval: 5s  # The scrape interval, from which Grafana sizes $__rate_interval.
