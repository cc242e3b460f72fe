{{- $name := include "hub.name" . }}
{{- $tls := include "hub.tlsSecret" . }}
{{- $team := eq .Values.mode "team" }}
{{- $oidc := ternary .Values.team.oidc dict (and $team (not (empty .Values.team.oidc.issuer))) }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "hub.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {{- include "hub.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "hub.selector" . | nindent 8 }}
      annotations:
        prometheus.io/scrape: 'true'
        prometheus.io/port: '9090'
    spec:
      {{- include "hub.pod" . | nindent 6 }}
      # The server has no rights of its own: each request carries its user's token.
      automountServiceAccountToken: false
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "hub.selector" . | nindent 14 }}
      containers:
        - name: server
          {{- include "hub.container" . | nindent 10 }}
          args:
            - server
            - --mode={{ .Values.mode }}
            - --api-ca=/etc/operator-hub/cluster/ca.crt
            {{- if $tls }}
            - --tls-cert=/etc/operator-hub/tls/tls.crt
            - --tls-key=/etc/operator-hub/tls/tls.key
            {{- end }}
            {{- if and $team .Values.team.clusterName }}
            - {{ printf "--cluster-name=%s" .Values.team.clusterName | quote }}
            {{- end }}
            {{- with $oidc }}
            - {{ printf "--url=%s" (required "team.url is needed for OIDC" $.Values.team.url) | quote }}
            - {{ printf "--oidc-issuer=%s" .issuer | quote }}
            - {{ printf "--oidc-client-id=%s" (required "team.oidc.clientId is needed for OIDC" .clientId | toString) | quote }}
            - {{ printf "--oidc-scopes=%s" .scopes | quote }}
            {{- end }}
          {{- if $team }}
          env:
            - name: OPERATOR_HUB_SESSION_SECRET
              valueFrom:
                secretKeyRef:
                  name: {{ .Values.team.sessionSecretName | default (printf "%s-session" $name) | quote }}
                  key: session-secret
            {{- with $oidc.clientSecretName }}
            - name: OPERATOR_HUB_OIDC_CLIENT_SECRET
              valueFrom:
                secretKeyRef: { name: {{ quote . }}, key: client-secret }
            {{- end }}
            {{- if $oidc.caConfigMapName }}
            - name: NODE_EXTRA_CA_CERTS
              value: /etc/operator-hub/issuer/ca.crt
            {{- end }}
          {{- end }}
          ports:
            - { name: web, containerPort: 8443 }
            - { name: operations, containerPort: 9090 }
          livenessProbe:
            httpGet: { path: /healthz, port: operations }
            timeoutSeconds: 5
          readinessProbe:
            httpGet: { path: /readyz, port: operations }
            timeoutSeconds: 5
            periodSeconds: 5
          volumeMounts:
            - { name: cluster, mountPath: /etc/operator-hub/cluster, readOnly: true }
            {{- if $tls }}
            - { name: tls, mountPath: /etc/operator-hub/tls, readOnly: true }
            {{- end }}
            {{- if $oidc.caConfigMapName }}
            - { name: issuer, mountPath: /etc/operator-hub/issuer, readOnly: true }
            {{- end }}
      volumes:
        - name: cluster
          configMap: { name: kube-root-ca.crt }
        {{- if $tls }}
        - name: tls
          secret: { secretName: {{ quote $tls }} }
        {{- end }}
        {{- with $oidc.caConfigMapName }}
        - name: issuer
          configMap: { name: {{ quote . }} }
        {{- end }}
