# Prices and run folders. Only the lead learner and the apex-files pod mount it.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: apex-data
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 5Gi}
