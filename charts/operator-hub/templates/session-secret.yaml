{{- if and (eq .Values.mode "team") (not .Values.team.sessionSecretName) }}
{{- $name := printf "%s-session" (include "hub.name" .) }}
{{- $existing := lookup "v1" "Secret" .Release.Namespace $name }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "hub.labels" . | nindent 4 }}
data:
  session-secret: {{ dig "data" "session-secret" (randAlphaNum 48 | b64enc) $existing | quote }}
{{- end }}
