# The API server proxies only to the address of a pod. This one stands for the Prometheus beside the control plane.
apiVersion: v1
kind: ServiceAccount
metadata: {name: prometheus, namespace: kube-system}
---
apiVersion: v1
kind: Pod
metadata:
  name: prometheus
  namespace: kube-system
  labels: {app.kubernetes.io/name: prometheus}
spec:
  nodeName: control-plane-1
  serviceAccountName: prometheus
  tolerations: [{operator: Exists}]
  containers:
    - {name: prometheus, image: registry.example/prometheus:2.34.0}
---
apiVersion: v1
kind: Service
metadata:
  name: prometheus
  namespace: kube-system
  labels: {app.kubernetes.io/name: prometheus}
  annotations: {sandbox.test/url: "http://127.0.0.1:$PORT"}
spec:
  selector: {app.kubernetes.io/name: prometheus}
  ports: [{name: web, port: 9090}]
---
apiVersion: v1
kind: Service
metadata: {name: metrics-server, namespace: kube-system}
spec: {type: ExternalName, externalName: metrics.sandbox.test}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1beta1.metrics.k8s.io}
spec:
  group: metrics.k8s.io
  version: v1beta1
  groupPriorityMinimum: 100
  versionPriority: 100
  insecureSkipTLSVerify: true
  service: {name: metrics-server, namespace: kube-system}
