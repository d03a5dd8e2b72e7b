apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: node-metrics
spec:
  selector:
    matchLabels:
      app: node-metrics
  updateStrategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 10%
  template:
    metadata:
      labels:
        app: node-metrics
    spec:
      # It measures the node, so it shares the node's network and processes.
      hostNetwork: true
      hostPID: true
      tolerations:
        - operator: Exists
      containers:
        - name: exporter
          image: quay.io/prometheus/node-exporter:v1.9.1
          args:
            - --path.rootfs=/host
          ports:
            - name: metrics
              containerPort: 9100
          readinessProbe:
            tcpSocket:
              port: metrics
          resources:
            requests:
              cpu: 50m
              memory: 32Mi
            limits:
              memory: 128Mi
          volumeMounts:
            - name: root
              mountPath: /host
              readOnly: true
              mountPropagation: HostToContainer
      volumes:
        - name: root
          hostPath:
            path: /
