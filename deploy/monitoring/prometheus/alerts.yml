groups:
  - name: apex
    rules:
      - alert: ApexRunStalled
        # Testing a walk and restarting a role both pause the updates, but not for this long.
        expr: sum(rate(apex_learner_updates_total[1m])) == 0 and on () apex_learner_progress_ratio < 1
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: No learner is training, and the run is not finished.

      - alert: ApexLeadLost
        # A lead that finishes lingers for long enough to be scraped at 1.
        expr: max(max_over_time(apex_learner_progress_ratio[15m])) < 1 unless on () apex_learner_progress_ratio
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: The lead learner went away before the run was finished.

      - alert: ApexRoleDown
        # A dead role leaves DNS and takes its series with it, so this counts those that answer. A run
        # that finished within the window may have had more of them.
        expr: >-
          max_over_time(count by (role) (apex_build_info)[10m:5s])
          > (count by (role) (apex_build_info) or 0 * count by (role) (count_over_time(apex_build_info[10m])))
          and on () apex_learner_progress_ratio < 1
          unless on () max_over_time(apex_learner_progress_ratio[10m]) == 1
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "Fewer {{ $labels.role }} processes answer than before."

      - alert: ApexRoleRestarting
        expr: sum by (role) (increase(apex_restarts_total[10m])) > 3
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.role }} processes keep being replaced."

      - alert: ApexAgentsDiverged
        expr: sum(apex_learner_diverged_agents_total) > 0
        labels: {severity: warning}
        annotations:
          summary: Agents have diverged, and will not vote. Lower train.learning_rate.
