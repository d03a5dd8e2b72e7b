apiVersion: v1
kind: Service
{{ include "rollcall.metadata" . }}
spec:
  type: {{ .Values.service.type }}
  # Only the replica that runs a drain knows why a pod is held up.
  sessionAffinity: ClientIP
  selector: {{- include "rollcall.selector" . | nindent 4 }}
  ports:
    - {name: http, port: {{ .Values.service.port }}, targetPort: http}
{{- if .Values.ingress.enabled }}
{{- $host := required "ingress.host is required" .Values.ingress.host }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
{{ include "rollcall.metadata" . }}
  {{- /* nginx's defaults refuse the cookies of a user with many groups, and any manifest over 1 MB. */}}
  {{- $defaults := dict "nginx.ingress.kubernetes.io/proxy-buffer-size" "16k" "nginx.ingress.kubernetes.io/proxy-body-size" "16m" }}
  annotations: {{ toJson (merge (dict) (.Values.ingress.annotations | default dict) $defaults) }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with .Values.ingress.tlsSecret }}
  tls:
    - {hosts: [{{ quote $host }}], secretName: {{ quote . }}}
  {{- end }}
  rules:
    - host: {{ quote $host }}
      http:
        paths:
          - path: {{ quote .Values.basePath }}
            pathType: Prefix
            backend:
              service: {name: {{ include "rollcall.name" . }}, port: {name: http}}
{{- end }}
