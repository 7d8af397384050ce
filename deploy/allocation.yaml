# Each "kubectl create -f" of this file takes one server.
apiVersion: allocation.agones.dev/v1
kind: GameServerAllocation
spec:
  selectors:
    - matchLabels:
        agones.dev/fleet: gamehost
  metadata:
    labels:
      gamehost/experience: arena # a playlist or an experience of your game
