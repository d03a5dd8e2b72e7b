image:
  # No image is published. Build one with `make image` or the Dockerfile, push it, and name it here.
  repository: ""
  # The chart's appVersion, if empty.
  tag: ""
  pullSecrets: []

replicas: 2

# What the console calls this cluster, in addresses and confirmations.
clusterName: in-cluster
# The scheme and host that browsers use. It follows the Ingress, if empty.
publicUrl: ""
basePath: /
logFormat: json
# The image that is offered for debug containers and for shells on nodes. It needs sh and sleep. It is busybox, if empty.
debugImage: ""
extraArgs: []

auth:
  # token, oidc or proxy
  mode: token
  lifetime: 8h
  # A Secret with at least 32 random bytes under "key". If empty, the chart makes one and keeps it on upgrades.
  sessionSecret: ""
  # Put before each user and group that oidc or proxy names.
  prefix: ""
  # The only users and groups that the console may impersonate, with the prefix. Any, if empty. A user's other groups are dropped.
  users: []
  groups: []
  oidc:
    issuer: ""
    clientId: ""
    # A Secret with the client secret under "client-secret". Empty for a public client.
    secret: ""
    scopes: [email, profile]
    usernameClaim: email
    groupsClaim: groups
  proxy:
    # The addresses or ranges whose headers are believed.
    from: []
    userHeader: X-Forwarded-User
    groupsHeader: X-Forwarded-Groups

# Each of these adds rights to the console's service account; see docs/deploy.md.
features:
  # Without it the console is read-only, and runs no controller.
  write: true
  guards: true
  reload: false
  configMaps: true
  secrets: false

# The admission webhook keeps a template from the nodes whose wave has not come; see docs/admission.md.
admission:
  enabled: false

notify:
  # A Secret with a URL under "url", which is told when a guarded rollout starts, waits for a person, fails or passes.
  urlSecret: ""

prometheus:
  url: ""
  # A Secret with a bearer token under "token".
  tokenSecret: ""
  # Without a URL, the namespace to look for one in, and the Services there that may be tried, as name:port.
  namespace: ""
  services: ["prometheus-operated:9090", "prometheus-k8s:9090", "prometheus-server:80", "prometheus:9090"]

# Metric checks that guards may name, besides the built-in ones; see docs/checks.md. For example:
#   - {name: dropped-packets, query: 'rate(node_network_receive_drop_total{node=~"$nodes"}[2m])', limit: 2x, floor: 1}
checks: []

service:
  type: ClusterIP
  port: 80

ingress:
  enabled: false
  className: ""
  host: ""
  # The Secret with the host's certificate. Without it the Ingress serves plain HTTP.
  tlsSecret: ""
  # These are added to two for ingress-nginx, which they can override: proxy-buffer-size and proxy-body-size.
  annotations: {}

# These need the Prometheus Operator's kinds. Without it, load alerts.yaml as a rule file.
monitoring:
  # A ServiceMonitor for the console's metrics, and a PrometheusRule with its alerts.
  enabled: false
  # The labels by which your Prometheus selects the two.
  labels: {}

resources:
  requests: {cpu: 100m, memory: 128Mi}
  limits: {memory: 2Gi}
podAnnotations: {}
nodeSelector: {}
tolerations: []
