# This pod takes the host port first, so node-metrics stays pending on this node.
apiVersion: v1
kind: Pod
metadata:
  name: port-probe
  namespace: default
spec:
  nodeName: worker-03
  containers:
    - name: probe
      image: registry.example/port-probe:1.0.0
      ports:
        - {containerPort: 9100, hostPort: 9100}
---
apiVersion: v1
kind: Namespace
metadata:
  name: logging
---
apiVersion: v1
kind: Namespace
metadata:
  name: monitoring
---
apiVersion: v1
kind: Namespace
metadata:
  name: security
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: network-agent
  namespace: kube-system
  labels: {app: network-agent, team: platform}
spec:
  selector:
    matchLabels: {app: network-agent}
  template:
    metadata:
      labels: {app: network-agent}
    spec:
      hostNetwork: true
      priorityClassName: system-node-critical
      tolerations:
        - operator: Exists
      initContainers:
        - name: install-cni
          image: registry.example/network-cni:1.16.2
      containers:
        - name: agent
          image: registry.example/network-agent:1.16.2
          resources:
            requests: {cpu: 100m, memory: 128Mi}
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: gpu-plugin
  namespace: kube-system
  labels: {app: gpu-plugin, team: ml}
spec:
  selector:
    matchLabels: {app: gpu-plugin}
  template:
    metadata:
      labels: {app: gpu-plugin}
    spec:
      nodeSelector: {nvidia.com/gpu.present: "true"}
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
      containers:
        - name: plugin
          image: registry.example/gpu-plugin:0.17.1
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: node-metrics
  namespace: monitoring
  labels: {app: node-metrics, team: observability}
spec:
  selector:
    matchLabels: {app: node-metrics}
  updateStrategy:
    rollingUpdate: {maxUnavailable: 10%}
  template:
    metadata:
      labels: {app: node-metrics}
    spec:
      tolerations:
        - {operator: Exists, effect: NoSchedule}
      containers:
        - name: exporter
          image: registry.example/node-metrics:1.9.1
          ports:
            - {name: metrics, containerPort: 9100, hostPort: 9100}
          resources:
            requests: {cpu: 50m, memory: 64Mi}
        - name: auth-proxy
          image: registry.example/auth-proxy:0.19.0
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: log-shipper
  namespace: logging
  labels: {app: log-shipper, team: observability}
spec:
  selector:
    matchLabels: {app: log-shipper}
  updateStrategy:
    rollingUpdate: {maxUnavailable: 2}
  template:
    metadata:
      labels: {app: log-shipper}
    spec:
      tolerations:
        - {key: node-role.kubernetes.io/control-plane, effect: NoSchedule}
      containers:
        - name: shipper
          image: registry.example/log-shipper:3.2.4
          resources:
            requests: {cpu: 100m, memory: 200Mi}
            limits: {memory: 200Mi}
          volumeMounts:
            - {name: logs, mountPath: /var/log, readOnly: true}
      volumes:
        - name: logs
          hostPath: {path: /var/log}
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: runtime-sensor
  namespace: security
  labels: {app: runtime-sensor, team: security}
  annotations:
    rollcall.internal/waves: "1,25%,100%"
    rollcall.internal/soak: "30s"
    rollcall.internal/max-down: "3"
    rollcall.internal/checks: "memory=3x,apiserver-errors"
spec:
  selector:
    matchLabels: {app: runtime-sensor}
  updateStrategy: {type: OnDelete}
  template:
    metadata:
      labels: {app: runtime-sensor}
    spec:
      hostPID: true
      containers:
        - name: sensor
          image: registry.example/runtime-sensor:0.41.0
          securityContext: {privileged: true}
---
apiVersion: v1
kind: Namespace
metadata:
  name: shop
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: storefront
  namespace: shop
data:
  site.conf: |
    server {
      listen 8080;
      gzip on;
    }
---
apiVersion: v1
kind: Secret
metadata:
  name: orders-login
  namespace: shop
stringData:
  DB_USER: shop
  DB_PASSWORD: only-a-demo
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: storefront
  namespace: shop
  labels: {app: storefront}
  annotations:
    reloader.stakater.com/auto: "true"
spec:
  replicas: 24
  selector:
    matchLabels: {app: storefront}
  template:
    metadata:
      labels: {app: storefront}
    spec:
      containers:
        - name: web
          image: registry.example/storefront:8.1.0
          resources:
            requests: {cpu: "2", memory: 4Gi}
          volumeMounts:
            - {name: cache, mountPath: /cache}
            - {name: site, mountPath: /etc/nginx/conf.d/site.conf, subPath: site.conf}
          envFrom:
            - secretRef: {name: orders-login}
      volumes:
        - name: site
          configMap: {name: storefront}
        - name: cache
          emptyDir: {}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: orders-db
  namespace: shop
  labels: {app: orders-db}
spec:
  replicas: 3
  serviceName: orders-db
  selector:
    matchLabels: {app: orders-db}
  template:
    metadata:
      labels: {app: orders-db}
    spec:
      containers:
        - name: db
          image: registry.example/orders-db:17.2
          envFrom:
            - secretRef: {name: orders-login}
          resources:
            requests: {cpu: "3", memory: 12Gi}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: orders-db
  namespace: shop
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: orders-db}
