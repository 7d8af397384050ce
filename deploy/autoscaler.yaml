apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: gamehost
spec:
  fleetName: gamehost
  policy:
    type: Buffer
    buffer:
      bufferSize: 2 # servers that stand ready, besides those in use
      minReplicas: 2
      maxReplicas: 20
