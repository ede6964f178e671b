# `docker compose up` trains on the demo's prices into runs/compose. docs/deploy.md lists the
# variables, and deploy/compose holds the scripts that the image has in /opt/apex/compose.
name: apex-trader

x-confined: &confined
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]

x-apex: &apex
  <<: *confined
  image: ${APEX_IMAGE:-apex-trader:local}
  pull_policy: never
  read_only: true
  tmpfs: [/tmp]

x-role: &role
  <<: *apex
  entrypoint: [/opt/apex/compose/run-role]
  environment:
    APEX_PATIENCE: ${APEX_PATIENCE:-120}
  restart: on-failure:3
  depends_on: &after-setup
    setup: {condition: service_completed_successfully}
  volumes: [shared:/shared]
  networks:
    default:
      aliases: [apex-roles]  # Prometheus finds every container by this one name.
  healthcheck:
    test: [CMD, /opt/apex/compose/check-role]
    interval: 20s
    timeout: 30s

services:
  setup:
    <<: *apex
    build:
      context: .
      args: [BASE, ENVIRONMENT]
    command: [/opt/apex/compose/set-up]
    user: "0:0"
    cap_add: [CHOWN, DAC_READ_SEARCH]
    network_mode: none
    volumes:
      - shared:/shared
      - &runs {type: bind, source: "${APEX_RUNS:-./runs}", target: /runs, bind: {create_host_path: true}}
      - ./docker-compose.yml:/users-file:ro

  replay:
    <<: *role
    command: apex-replay --listen 0.0.0.0:7701

  actor:
    <<: *role
    command: apex-actor --learner learner:7702
    deploy:
      replicas: ${APEX_ACTORS:-4}

  learner:
    <<: *role
    # Root only until it has become the owner of /runs. The health check stays root, and needs KILL.
    user: "0:0"
    cap_add: [SETUID, SETGID, KILL]
    entrypoint: [/opt/apex/compose/as-owner, /runs, /opt/apex/compose/run-role]
    command: >-
      apex-learner "${APEX_PRICES:+/tmp/}${APEX_PRICES:-/opt/apex/share/sp500.csv.gz}"
      --out "/runs/${APEX_RUN:-compose}" --resume --linger 10
      --listen 0.0.0.0:7702 --replay replay:7701
      ${APEX_CONFIG:+--config /settings.toml} ${APEX_OPTIONS:-} --set train.actors=${APEX_ACTORS:-4}
    depends_on:
      <<: *after-setup
      replay: {condition: service_started}
      actor: {condition: service_started}
    volumes:
      - shared:/shared
      - *runs
      # The prices keep their name, because the report shows it.
      - type: bind
        source: ${APEX_PRICES:-/dev/null}
        target: /tmp/${APEX_PRICES:-no-prices}
        read_only: true
        bind: {create_host_path: false}
      - type: bind
        source: ${APEX_CONFIG:-/dev/null}
        target: /settings.toml
        read_only: true
        bind: {create_host_path: false}

  prometheus:
    <<: *confined
    image: ${PROMETHEUS_IMAGE:-prom/prometheus:v3.5.0}
    ports: ["127.0.0.1:${PROMETHEUS_PORT:-9090}:9090"]
    volumes: [./deploy/monitoring/prometheus:/etc/prometheus:ro]
    networks:
      default:
        aliases: [apex-prometheus]

  grafana:
    <<: *confined
    image: ${GRAFANA_IMAGE:-grafana/grafana:12.1.0}
    ports: ["127.0.0.1:${GRAFANA_PORT:-3000}:3000"]
    volumes:
      - ./deploy/monitoring/grafana/grafana.ini:/etc/grafana/grafana.ini:ro
      - ./deploy/monitoring/grafana/datasource.yml:/etc/grafana/provisioning/datasources/apex.yml:ro
      - ./deploy/monitoring/grafana/provider.yml:/etc/grafana/provisioning/dashboards/apex.yml:ro
      - ./deploy/monitoring/grafana/dashboard.json:/etc/grafana/dashboards/apex.json:ro

volumes:
  shared:
