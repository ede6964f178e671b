apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: apex-roles
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: apex-trader}
  policyTypes: [Ingress, Egress]
  ingress:
    - from:
        - podSelector: {matchLabels: {app.kubernetes.io/name: apex-trader}}
      ports: [port: 7701, port: 7702]
    - from:
        - podSelector: {matchLabels: {app.kubernetes.io/name: apex-prometheus}}
        - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: monitoring}}
      ports: [port: 9464]
  egress:
    - to:
        - podSelector: {matchLabels: {app.kubernetes.io/name: apex-trader}}
      ports: [port: 7701, port: 7702]
    # Clusters differ in where DNS runs, so only its port is named.
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
