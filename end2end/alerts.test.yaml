# For `promtool test rules`, beside the rules that the chart renders. Each test asks which alerts fire.
rule_files: [rules.yaml]
tests:
  - name: a short outage, a forbidden kind and a change of leader raise nothing
    interval: 1m
    input_series:
      - {series: 'up{job="rollcall", namespace="ops", instance="a"}', values: 1+0x20}
      - {series: 'up{job="rollcall", namespace="ops", instance="b"}', values: 0+0x20}
      - {series: 'rollcall_watches{job="rollcall", namespace="ops", instance="a", kind="pods", state="stale"}', values: 0+0x15 1+0x3 0}
      - {series: 'rollcall_watches{job="rollcall", namespace="ops", instance="a", kind="secrets", state="forbidden"}', values: 1+0x20}
      - {series: 'rollcall_leases{job="rollcall", namespace="ops", instance="a", controller="guard", role="standby"}', values: 1+0x20}
      - {series: 'rollcall_leases{job="rollcall", namespace="ops", instance="a", controller="guard", role="leader"}', values: 0+0x20}
      - {series: 'rollcall_leases{job="rollcall", namespace="ops", instance="b", controller="guard", role="leader"}', values: 1+0x17 0 1 1}
      - {series: 'rollcall_watches{job="other", namespace="ops", instance="c", kind="pods", state="stale"}', values: 1+0x20}
    promql_expr_test:
      - {expr: 'count by (alertname) (max_over_time(ALERTS{alertstate="firing"}[20m]))', eval_time: 20m, exp_samples: []}
  - name: one replica is blind, and the other lacks Events
    interval: 1m
    input_series:
      - {series: 'up{job="rollcall", namespace="ops", instance="a"}', values: 1+0x20}
      - {series: 'rollcall_watches{job="rollcall", namespace="ops", instance="a", kind="pods", state="stale"}', values: 1+0x20}
      - {series: 'rollcall_watches{job="rollcall", namespace="ops", instance="b", kind="pods", state="stale"}', values: 0+0x20}
      - {series: 'rollcall_watches{job="rollcall", namespace="ops", instance="b", kind="events", state="stale"}', values: 1+0x20}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="RollcallBlind", instance="a"}', value: 1}
          - {labels: '{alertname="RollcallWatchStale", instance="b"}', value: 1}
  - name: one replica has stale pods, and the other has lost its right to nodes
    interval: 1m
    input_series:
      - {series: 'up{job="rollcall", namespace="ops", instance="a"}', values: 1+0x20}
      - {series: 'rollcall_watches{job="rollcall", namespace="ops", instance="a", kind="pods", state="stale"}', values: 1+0x20}
      - {series: 'rollcall_watches{job="rollcall", namespace="ops", instance="b", kind="nodes", state="current"}', values: 0+0x20}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 6m
        exp_samples: [{labels: '{alertname="RollcallBlind"}', value: 2}, {labels: '{alertname="RollcallAllBlind"}', value: 1}]
  - name: one of two namespaces has no leader, and reloads are refused
    interval: 1m
    input_series:
      - {series: 'up{job="rollcall", namespace="ops", instance="a"}', values: 1+0x20}
      - {series: 'rollcall_leases{job="rollcall", namespace="ops", instance="a", controller="guard", role="leader"}', values: 1+0x20}
      - {series: 'rollcall_leases{job="rollcall", namespace="ops", instance="a", controller="guard", role="unable"}', values: 1+0x20}
      - {series: 'rollcall_controller_actions_total{job="rollcall", namespace="ops", instance="a", controller="reload", outcome="refused"}', values: 0+9x20}
    promql_expr_test:
      - expr: count by (alertname, controller) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="RollcallLeaderless", controller="guard"}', value: 1}
          - {labels: '{alertname="RollcallActionsFailing", controller="reload"}', value: 1}
  - name: no replica answers
    interval: 1m
    input_series:
      - {series: 'up{job="rollcall", namespace="ops", instance="a"}', values: 0+0x20}
    promql_expr_test:
      - {expr: 'count by (alertname) (ALERTS{alertstate="firing"})', eval_time: 6m, exp_samples: [{labels: '{alertname="RollcallDown"}', value: 1}]}
