{{- if .Values.checks -}}
apiVersion: v1
kind: ConfigMap
{{ include "rollcall.metadata" . }}
data:
  checks.yaml: {{ dict "checks" .Values.checks | toYaml | quote }}
{{- end }}
