{{- if and (ne .Values.auth.mode "proxy") (not .Values.auth.sessionSecret) }}
{{- $existing := lookup "v1" "Secret" .Release.Namespace (include "rollcall.name" .) }}
apiVersion: v1
kind: Secret
{{ include "rollcall.metadata" . }}
data:
  key: {{ dig "data" "key" (randAlphaNum 64 | b64enc) $existing | quote }}
{{- end }}
