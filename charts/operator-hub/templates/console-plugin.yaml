{{- if eq .Values.mode "plugin" }}
{{- $service := dict "name" (include "hub.name" .) "namespace" .Release.Namespace "port" 8443 }}
apiVersion: console.openshift.io/v1
kind: ConsolePlugin
metadata:
  # The plugin's manifest has this name built in.
  name: operator-hub
  labels: {{- include "hub.labels" . | nindent 4 }}
spec:
  displayName: Operator Hub
  i18n: { loadType: Preload }
  backend:
    type: Service
    service: {{ merge (dict "basePath" "/") $service | toJson }}
  proxy:
    - alias: hub
      authorization: UserToken
      endpoint:
        type: Service
        service: {{ toJson $service }}
{{- end }}
