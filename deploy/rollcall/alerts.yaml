# Prometheus rules for consoles that are scraped as the job "rollcall".
groups:
  - name: rollcall
    rules:
      - alert: RollcallDown
        expr: absent(up{job="rollcall"} == 1)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No replica of Rollcall answers
          description: Guarded rollouts and reloads have stopped, and a bad template is not rolled back.
      # A kind has no current watch if the console has lost its right to it.
      - alert: RollcallBlind
        expr: |
          sum by (job, namespace, instance) (
            rollcall_watches{job="rollcall", kind=~"daemonsets|pods|nodes|controllerrevisions", state=~"stale|listing"}
            or rollcall_watches{job="rollcall", kind=~"daemonsets|pods|nodes|controllerrevisions", state="current"} == bool 0
          ) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A replica of Rollcall cannot see what its guards need
          description: "{{ $labels.instance }} leaves guarded rollouts to the other replicas. Its log and its pages name the cause."
      - alert: RollcallAllBlind
        expr: |
          min by (job, namespace) (sum by (job, namespace, instance) (
            rollcall_watches{job="rollcall", kind=~"daemonsets|pods|nodes|controllerrevisions", state=~"stale|listing"}
            or rollcall_watches{job="rollcall", kind=~"daemonsets|pods|nodes|controllerrevisions", state="current"} == bool 0
          )) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No replica of Rollcall can see what its guards need
          description: Guarded rollouts wait, and a bad template is not rolled back. The logs and the pages name the cause.
      - alert: RollcallWatchStale
        expr: rollcall_watches{job="rollcall", kind!~"daemonsets|pods|nodes|controllerrevisions", state=~"stale|listing"} > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Rollcall has no current list of {{ $labels.kind }}
          description: The pages and reloads that need them are held up on {{ $labels.instance }}. Guarded rollouts go on.
      # Each replica counts the namespaces with work. There should be as many leaders as any one of them counts.
      - alert: RollcallLeaderless
        expr: |
          max by (job, namespace, controller) (sum without (role) (rollcall_leases{job="rollcall"}))
          > sum by (job, namespace, controller) (rollcall_leases{job="rollcall", role="leader"})
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No replica of Rollcall holds a Lease of its {{ $labels.controller }} controller
          description: A namespace has work that nobody does. Check the rights to Leases, and whether another console holds it.
      - alert: RollcallActionsFailing
        expr: sum by (job, namespace, controller) (rate(rollcall_controller_actions_total{job="rollcall", controller=~"guard|reload", outcome=~"failed|refused"}[3m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The writes of Rollcall's {{ $labels.controller }} controller keep failing
          description: The workload's page and the log name the cause, such as a missing right or an admission policy.
