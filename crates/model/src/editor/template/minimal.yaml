apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: my-agent
spec:
  selector:
    matchLabels:
      app: my-agent
  template:
    metadata:
      labels:
        app: my-agent
    spec:
      containers:
        - name: agent
          image: busybox:1.37
          command: [sh, -c, "while true; do date; sleep 10; done"]
          resources:
            requests:
              cpu: 10m
              memory: 16Mi
