{{- $monitoring := .Values.monitoring | default dict }}
{{- if $monitoring.enabled }}
{{- $name := include "rollcall.name" . }}
{{- $metadata := merge (include "rollcall.metadata" . | fromYaml).metadata (dict "labels" ($monitoring.labels | default dict)) -}}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {{ toJson $metadata }}
spec:
  selector:
    matchLabels: {{- include "rollcall.selector" . | nindent 6 }}
  endpoints:
    - {port: http, path: /metrics}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {{ toJson $metadata }}
spec:
  {{- .Files.Get "alerts.yaml" | replace "job=\"rollcall\"" (printf "job=%q, namespace=%q" $name .Release.Namespace) | nindent 2 }}
{{- end }}
