# For `promtool test rules`. Each alert is shown firing, and silent on a run that is well.
rule_files: [../monitoring/prometheus/alerts.yml]
evaluation_interval: 15s

tests:
  - name: a run that trains, loses one actor, finishes and exits
    interval: 15s
    input_series:
      - {series: apex_learner_updates_total, values: 0+100x20 2000x20 stale}
      - {series: apex_learner_progress_ratio, values: 0+0.05x19 1x21 stale}
      - {series: apex_learner_diverged_agents_total, values: 0x41 stale}
      - {series: 'apex_restarts_total{role="actor"}', values: 0x10 1x30 stale}
      - {series: 'apex_build_info{role="actor", instance="a"}', values: 1x7 stale}
      - {series: 'apex_build_info{role="actor", instance="b"}', values: _x10 1x10 stale}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[20m])', eval_time: 20m, exp_samples: []}

  - name: updates stop
    interval: 15s
    input_series:
      - {series: apex_learner_updates_total, values: 0+100x4 400x40}
      - {series: apex_learner_progress_ratio, values: 0.5x44}
    alert_rule_test:
      - alertname: ApexRunStalled
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "No learner is training, and the run is not finished."}

  - name: the lead goes away
    interval: 15s
    input_series:
      - {series: apex_learner_progress_ratio, values: 0.5x4 stale}
    alert_rule_test:
      - alertname: ApexLeadLost
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: The lead learner went away before the run was finished.}

  - name: a run in trouble
    interval: 15s
    input_series:
      - {series: apex_learner_progress_ratio, values: 0.5x40}
      - {series: 'apex_build_info{role="actor", instance="a"}', values: 1x4 stale}
      - {series: 'apex_build_info{role="actor", instance="b"}', values: 1x40}
      - {series: 'apex_build_info{role="replay", instance="c"}', values: 1x4 stale}
      - {series: 'apex_build_info{role="learner", instance="d"}', values: 1x40}
      - {series: 'apex_restarts_total{role="replay"}', values: 0+1x5 5x35}
      - {series: 'apex_restarts_total{role="actor"}', values: 0x40}
      - {series: apex_learner_diverged_agents_total, values: 0x10 1x30}
    alert_rule_test:
      - alertname: ApexRoleDown
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: warning, role: actor}
            exp_annotations: {summary: Fewer actor processes answer than before.}
          - exp_labels: {severity: warning, role: replay}
            exp_annotations: {summary: Fewer replay processes answer than before.}
      - alertname: ApexRoleRestarting
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: warning, role: replay}
            exp_annotations: {summary: replay processes keep being replaced.}
      - alertname: ApexAgentsDiverged
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Agents have diverged, and will not vote. Lower train.learning_rate.
