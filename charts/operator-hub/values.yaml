# "plugin": inside the OpenShift console. "team": standalone, on any Kubernetes.
mode: team

image:
  # No image is published: build the Containerfile and name your copy here.
  repository: operator-hub
  # Default: the chart's appVersion.
  tag: ''
  pullSecrets: []

replicas: 2

resources:
  requests: { cpu: 20m, memory: 128Mi }
  limits: { memory: 768Mi }

nodeSelector: {}
tolerations: []

plugin:
  # Adds the plugin to the console's list on install, and takes it out on uninstall.
  enable: true

team:
  # Where users reach it, such as https://operators.example.com. Needed for OIDC and for the Ingress.
  url: ''
  # Shown in the masthead.
  clusterName: ''
  # A Secret whose key "session-secret" holds 32 or more random characters. Default: one is generated.
  # Set it wherever the chart is rendered without a cluster, as Argo CD does, or each sync ends all sessions.
  sessionSecretName: ''
  # A kubernetes.io/tls Secret. Without one the pods speak plain HTTP, and the Ingress must end TLS.
  tlsSecretName: ''
  oidc:
    # The API server must accept this issuer's ID tokens for this client. Without it, users paste a token.
    issuer: ''
    clientId: ''
    # A Secret with the key "client-secret". A public client needs none.
    clientSecretName: ''
    scopes: openid profile email
    # A ConfigMap whose key "ca.crt" holds the issuer's CA, if that is private.
    caConfigMapName: ''
  ingress:
    enabled: false
    className: ''
    tlsSecretName: ''
    annotations: {}
