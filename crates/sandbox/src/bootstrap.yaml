apiVersion: v1
kind: ConfigMap
metadata: {name: cluster-info, namespace: kube-public}
data:
  kubeconfig: |
    apiVersion: v1
    kind: Config
    clusters:
    - name: ""
      cluster:
        certificate-authority-data: $AUTHORITY
        server: https://127.0.0.1:$PORT
    contexts: null
    current-context: ""
    users: null
---
apiVersion: v1
kind: ConfigMap
metadata: {name: kubeadm-config, namespace: kube-system}
data:
  ClusterConfiguration: |
    apiVersion: kubeadm.k8s.io/v1beta4
    kind: ClusterConfiguration
    kubernetesVersion: v1.34.3
---
apiVersion: v1
kind: ConfigMap
metadata: {name: kubelet-config, namespace: kube-system}
data:
  kubelet: |
    apiVersion: kubelet.config.k8s.io/v1beta1
    kind: KubeletConfiguration
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: joining-node}
rules:
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [cluster-info, kubeadm-config, kubelet-config, kube-proxy]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: joining-node, namespace: kube-public}
roleRef: {kind: ClusterRole, name: joining-node}
subjects:
  - {kind: User, name: "system:anonymous"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: joining-node, namespace: kube-system}
roleRef: {kind: ClusterRole, name: joining-node}
subjects:
  - {kind: Group, name: "system:bootstrappers:kubeadm:default-node-token"}
