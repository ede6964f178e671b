global:
  # Runs are often over in a minute.
  scrape_interval: 5s
  evaluation_interval: 5s

rule_files: [alerts.yml]

scrape_configs:
  # One name resolves to every role: a network alias in Compose, a headless Service in Kubernetes.
  - job_name: apex
    dns_sd_configs:
      - names: [apex-roles]
        type: A
        port: 9464
        refresh_interval: 5s
      - names: [apex-roles]
        type: AAAA
        port: 9464
        refresh_interval: 5s
