apiVersion: v1
kind: Service
{{ include "rollcall.metadata" . }}
spec:
  type: {{ .Values.service.type }}
  # A drain's progress is known only to the replica that runs it.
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
  annotations: {{ toJson .Values.ingress.annotations }}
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
