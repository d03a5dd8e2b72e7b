apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: web-server
spec:
  selector:
    matchLabels:
      app: web-server
  updateStrategy:
    type: RollingUpdate
    rollingUpdate:
      # Two pods cannot share a host port, so a surge would never finish.
      maxUnavailable: 1
  template:
    metadata:
      labels:
        app: web-server
    spec:
      containers:
        - name: web
          image: nginx:1.28
          ports:
            - name: http
              containerPort: 80
              hostPort: 9090 # Each node answers on this port.
          readinessProbe:
            httpGet:
              path: /
              port: http
          resources:
            requests:
              cpu: 50m
              memory: 64Mi
            limits:
              memory: 128Mi
