{{- if and (eq .Values.mode "team") .Values.team.ingress.enabled }}
{{- $host := (urlParse (required "team.url is needed for the Ingress" .Values.team.url)).hostname }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ include "hub.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "hub.labels" . | nindent 4 }}
  annotations: {{ toJson .Values.team.ingress.annotations }}
spec:
  {{- with .Values.team.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  tls:
    - hosts: [{{ quote $host }}]
      {{- with .Values.team.ingress.tlsSecretName }}
      secretName: {{ quote . }}
      {{- end }}
  rules:
    - host: {{ quote $host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ include "hub.name" . }}
                port: { name: web }
{{- end }}
