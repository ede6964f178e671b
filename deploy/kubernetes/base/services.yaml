# All publish pods that are not ready: a learner that refused its settings is never ready, and must
# still be found, to say so.
apiVersion: v1
kind: Service
metadata:
  name: apex-learner
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/name: apex-trader, app.kubernetes.io/component: learner}
  ports: [{name: grpc, port: 7702}]
---
apiVersion: v1
kind: Service
metadata:
  name: apex-replay
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/name: apex-trader, app.kubernetes.io/component: replay}
  ports: [{name: grpc, port: 7701}]
---
# Every role: Prometheus scrapes this name, and an Indexed Job's pod is JOB-INDEX.apex-roles.
apiVersion: v1
kind: Service
metadata:
  name: apex-roles
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/name: apex-trader}
  ports: [{name: metrics, port: 9464}]
