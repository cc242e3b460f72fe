{{- $tls := include "hub.tlsSecret" . }}
apiVersion: v1
kind: Service
metadata:
  name: {{ include "hub.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "hub.labels" . | nindent 4 }}
  {{- if eq .Values.mode "plugin" }}
  annotations:
    service.beta.openshift.io/serving-cert-secret-name: {{ $tls }}
  {{- end }}
spec:
  selector: {{- include "hub.selector" . | nindent 4 }}
  ports:
    - name: web
      port: 8443
      targetPort: web
      appProtocol: {{ ternary "http" "https" (empty $tls) }}
    - name: operations
      port: 9090
      targetPort: operations
