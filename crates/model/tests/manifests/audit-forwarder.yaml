# As a chart renders it: several kinds, a comment before each, an empty document, and lists that are not indented.
---
# Source: audit-forwarder/templates/account.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: audit-forwarder
  namespace: audit
automountServiceAccountToken: false
---
# Source: audit-forwarder/templates/disabled.yaml
---
# Source: audit-forwarder/templates/rights.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: audit-forwarder
rules:
- apiGroups: [""]
  resources: ["pods", "namespaces"]
  verbs: ["get", "list", "watch"]
- nonResourceURLs: ["/metrics"]
  verbs: ["get"]
---
# Source: audit-forwarder/templates/settings.yaml
apiVersion: v1
kind: ConfigMap
metadata:
  name: audit-forwarder
  namespace: audit
data:
  retries: "010"
  compress: "on"
  forwarder.conf: |
    # This line is data, and so is the next.
    ---
    [input]
        path = /var/log/audit/*.log

    [output]
        tag = 审计
---
# Source: audit-forwarder/templates/service.yaml
apiVersion: v1
kind: Service
metadata:
  name: audit-forwarder
  namespace: audit
spec:
  selector:
    app.kubernetes.io/name: audit-forwarder
  ports:
  - name: metrics
    port: 80
    targetPort: metrics
---
# Source: audit-forwarder/templates/daemonset.yaml
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: audit-forwarder
  namespace: audit
  labels:
    app.kubernetes.io/name: audit-forwarder
    app.kubernetes.io/version: "1.10"
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: audit-forwarder
  updateStrategy:
    type: RollingUpdate
    rollingUpdate:
      maxUnavailable: 25%
  template:
    metadata:
      labels:
        app.kubernetes.io/name: audit-forwarder
      annotations:
        checksum/settings: "1234e56"
    spec:
      serviceAccountName: audit-forwarder
      containers:
      - name: forwarder
        image: "registry.example/audit-forwarder:1.10"
        args:
        - --config=/etc/forwarder/forwarder.conf
        - --node=$(NODE)
        env:
        - name: NODE
          valueFrom:
            fieldRef:
              fieldPath: spec.nodeName
        - name: EMPTY
          value: ""
        ports:
        - name: metrics
          containerPort: 2021
        livenessProbe:
          httpGet:
            path: /healthz
            port: metrics
        resources:
          requests:
            cpu: 0.05
            memory: 0.5Gi
        volumeMounts:
        - name: settings
          mountPath: /etc/forwarder
          readOnly: true
      volumes:
      - name: settings
        configMap:
          name: audit-forwarder
          defaultMode: 0440
