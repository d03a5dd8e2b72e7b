{{- define "rollcall.name" -}}
{{ ternary .Release.Name (printf "%s-rollcall" .Release.Name) (contains "rollcall" .Release.Name) | trunc 55 | trimSuffix "-" }}
{{- end }}

{{- define "rollcall.selector" -}}
app.kubernetes.io/name: rollcall
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "rollcall.labels" -}}
labels:
  {{- include "rollcall.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- define "rollcall.metadata" -}}
metadata:
  name: {{ include "rollcall.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  {{- include "rollcall.labels" . | nindent 2 }}
{{- end }}

{{- define "rollcall.publicUrl" -}}
{{- $ingress := .Values.ingress -}}
{{ .Values.publicUrl | default (ternary (printf "http%s://%s" (ternary "s" "" (ne $ingress.tlsSecret "")) $ingress.host) "" $ingress.enabled) }}
{{- end }}

{{- /* What the console's pods and the Job that switches the webhook off have in common. */ -}}
{{- define "rollcall.podSettings" -}}
serviceAccountName: {{ include "rollcall.name" . }}
# A Service called rollcall would otherwise set variables that start with ROLLCALL_.
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  seccompProfile: {type: RuntimeDefault}
imagePullSecrets: {{ toJson .Values.image.pullSecrets }}
nodeSelector: {{ toJson .Values.nodeSelector }}
tolerations: {{ toJson .Values.tolerations }}
{{- end }}

{{- define "rollcall.containerSettings" -}}
image: "{{ required "image.repository is required: build the image with `make image`, and push it" .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
resources: {{ toJson .Values.resources }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}

{{- /* It is empty unless the admission webhook is on. The values of an earlier release have no such key. */ -}}
{{- define "rollcall.admission" -}}
{{- if (.Values.admission).enabled -}}
{{- if not (and .Values.features.write .Values.features.guards) }}{{ fail "admission.enabled needs features.write and features.guards" }}{{ end -}}
on
{{- end -}}
{{- end }}

{{- /* Each Secret that the pod mounts, by the name of its folder. */ -}}
{{- define "rollcall.secrets" -}}
{{- $auth := .Values.auth -}}
{{- if ne $auth.mode "proxy" }}
session: {{ $auth.sessionSecret | default (include "rollcall.name" .) | quote }}
{{- end }}
{{- if and (eq $auth.mode "oidc") $auth.oidc.secret }}
oidc: {{ $auth.oidc.secret | quote }}
{{- end }}
{{- if and .Values.prometheus.url .Values.prometheus.tokenSecret }}
prometheus: {{ .Values.prometheus.tokenSecret | quote }}
{{- end }}
{{- with (.Values.notify).urlSecret }}
notify: {{ quote . }}
{{- end }}
{{- end }}

{{- define "rollcall.args" -}}
{{- $auth := .Values.auth -}}
{{- $features := .Values.features -}}
{{- if not (has $auth.mode (list "token" "oidc" "proxy")) }}{{ fail "auth.mode must be token, oidc or proxy" }}{{ end }}
{{- $flags := dict "listen" "0.0.0.0:4710" "context" .Values.clusterName "auth" $auth.mode "session-lifetime" $auth.lifetime }}
{{- $_ := merge $flags (dict "base-path" .Values.basePath "log-format" .Values.logFormat "identity-prefix" $auth.prefix) }}
{{- $_ := merge $flags (dict "public-url" (include "rollcall.publicUrl" .) "prometheus-url" .Values.prometheus.url) }}
{{- $_ := merge $flags (dict "prometheus-namespace" .Values.prometheus.namespace "identity-groups" (join "," $auth.groups)) }}
{{- $_ := set $flags "debug-image" .Values.debugImage }}
{{- $secrets := include "rollcall.secrets" . | fromYaml }}
{{- if $secrets.session }}
{{- $_ := merge $flags (dict "session-key-file" "/etc/rollcall/session/key" "session-namespace" .Release.Namespace) }}
{{- end }}
{{- if $secrets.oidc }}{{ $_ := set $flags "oidc-client-secret-file" "/etc/rollcall/oidc/client-secret" }}{{ end }}
{{- if $secrets.prometheus }}{{ $_ := set $flags "prometheus-token-file" "/etc/rollcall/prometheus/token" }}{{ end }}
{{- if $secrets.notify }}{{ $_ := set $flags "notify-url-file" "/etc/rollcall/notify/url" }}{{ end }}
{{- if include "rollcall.admission" . }}{{ $_ := set $flags "admission-listen" "0.0.0.0:4712" }}{{ end }}
{{- if .Values.checks }}{{ $_ := set $flags "checks-file" "/etc/rollcall/checks/checks.yaml" }}{{ end }}
{{- if eq $auth.mode "oidc" }}
{{- $_ := required "auth.mode oidc needs publicUrl or an Ingress" (get $flags "public-url") }}
{{- $_ := set $flags "oidc-issuer" (required "auth.oidc.issuer is required" $auth.oidc.issuer) }}
{{- $_ := set $flags "oidc-client-id" (required "auth.oidc.clientId is required" $auth.oidc.clientId) }}
{{- $_ := merge $flags (dict "oidc-scopes" (join "," $auth.oidc.scopes) "oidc-username-claim" $auth.oidc.usernameClaim "oidc-groups-claim" $auth.oidc.groupsClaim) }}
{{- end }}
{{- if eq $auth.mode "proxy" }}
{{- $_ := set $flags "proxy-from" (required "auth.proxy.from is required" (join "," $auth.proxy.from)) }}
{{- $_ := merge $flags (dict "proxy-user-header" $auth.proxy.userHeader "proxy-groups-header" $auth.proxy.groupsHeader) }}
{{- end }}
{{- $args := list "serve" }}
{{- range $flag, $value := $flags }}{{ if $value }}{{ $args = append $args (printf "--%s=%v" $flag $value) }}{{ end }}{{ end }}
{{- if not $features.write }}
{{- $args = append $args "--read-only" }}
{{- else if $features.reload }}
{{- if not (or $features.configMaps $features.secrets) }}{{ fail "features.reload needs features.configMaps or features.secrets" }}{{ end }}
{{- $args = append $args "--reload" }}
{{- if not $features.secrets }}{{ $args = append $args "--reload-ignore=secrets" }}{{ end }}
{{- if not $features.configMaps }}{{ $args = append $args "--reload-ignore=configmaps" }}{{ end }}
{{- end }}
{{- toYaml (concat $args .Values.extraArgs) }}
{{- end }}
