apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: gamehost
spec:
  replicas: 2
  template:
    spec:
      ports:
        - { name: udp, portPolicy: Dynamic, containerPort: 7777, protocol: UDP }
        - { name: websocket, portPolicy: Dynamic, containerPort: 7780, protocol: TCP }
      health:
        initialDelaySeconds: 15
        periodSeconds: 5
        failureThreshold: 3
      counters:
        players: { count: 0, capacity: 64 }
      template:
        spec:
          # More than rooms.drain_timeout and saves.flush_timeout together.
          terminationGracePeriodSeconds: 60
          containers:
            - name: gamehost
              image: mygame:1 # your game's image
              args: [run] # add a playlist's name to change the default
              env:
                # One match for each allocation, and the counter's capacity.
                - { name: GAMEHOST_ROOMS_MAX, value: "1" }
                - { name: GAMEHOST_MAX_PLAYERS, value: "64" }
                # A pod's files end with it, so saves need a database.
                - name: GAMEHOST_SAVES_STORE
                  valueFrom:
                    secretKeyRef: { name: gamehost, key: saves-store }
              ports:
                - { name: admin, containerPort: 7781, protocol: TCP }
              resources:
                requests: { cpu: 500m, memory: 512Mi }
                limits: { memory: 512Mi }
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities: { drop: [ALL] }
