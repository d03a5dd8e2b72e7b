apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: ""
spec:
  selector:
    matchLabels:
      app: ""
  template:
    metadata:
      labels:
        app: ""
    spec:
      containers:
        - name: main
          image: ""
