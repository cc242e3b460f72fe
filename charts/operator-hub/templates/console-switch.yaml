{{- if and (eq .Values.mode "plugin") .Values.plugin.enable }}
{{- $name := printf "%s-switch" (include "hub.name" .) }}
{{- $clusterName := printf "%s-%s" .Release.Namespace $name }}
{{- /* The console's configuration is shared with other plugins, so a Job edits it instead of Helm owning it. */}}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "hub.labels" . | nindent 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $clusterName }}
  labels: {{- include "hub.labels" . | nindent 4 }}
rules:
  - apiGroups: [operator.openshift.io]
    resources: [consoles]
    resourceNames: [cluster]
    verbs: [get, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $clusterName }}
  labels: {{- include "hub.labels" . | nindent 4 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $clusterName }} }
subjects:
  - { kind: ServiceAccount, name: {{ $name }}, namespace: {{ .Release.Namespace | quote }} }
{{- range $action, $hooks := dict "enable" "post-install,post-upgrade" "disable" "pre-delete" }}
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ include "hub.name" $ }}-{{ $action }}
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- include "hub.labels" $ | nindent 4 }}
  annotations:
    helm.sh/hook: {{ $hooks }}
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 3
  template:
    spec:
      {{- include "hub.pod" $ | nindent 6 }}
      serviceAccountName: {{ $name }}
      restartPolicy: Never
      containers:
        - name: {{ $action }}
          {{- include "hub.container" $ | nindent 10 }}
          args: [console-plugin, {{ $action }}]
{{- end }}
{{- end }}
