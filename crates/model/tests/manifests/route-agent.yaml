# As a person writes it: flow style, folded text and comments, on a privileged agent with init containers.
kind: DaemonSet
apiVersion: apps/v1
metadata:
  name: route-agent
  namespace: kube-system
  annotations:
    example.com/purpose: >-
      Programs each node's routes,
      and answers its DNS.
spec:
  minReadySeconds: 10
  selector: {matchLabels: {k8s-app: route-agent}}
  template:
    metadata: {labels: {k8s-app: route-agent, tier: node}}
    spec:
      hostNetwork: yes
      dnsPolicy: ClusterFirstWithHostNet
      priorityClassName: system-node-critical
      terminationGracePeriodSeconds: 0

      tolerations:
        - operator: Exists  # Every node needs routes.
          effect: NoSchedule
        - {key: CriticalAddonsOnly, operator: Exists}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions:
                  - {key: kubernetes.io/arch, operator: In, values: [amd64, arm64]}
                  - {key: example.com/virtual, operator: DoesNotExist}

      initContainers:
        - name: install
          image: registry.example/route-install:2.4.0
          command:
            - sh
            - -c
            - |
              set -eu
              # The old file stays until the new one is whole.
              cp /plugin /host/plugin.new && mv /host/plugin.new /host/plugin
          volumeMounts:
            - {name: plugins, mountPath: /host}
        - name: health
          image: registry.example/route-health:2.4.0
          restartPolicy: Always
      containers:
        - name: agent
          image: registry.example/route-agent:2.4.0  # Keep it in step with the installer.
          securityContext:
            capabilities: {add: [NET_ADMIN, NET_RAW], drop: [ALL]}
          ports:
            - {name: dns, containerPort: 5353, protocol: UDP}
            - {name: dns-tcp, containerPort: 5353, protocol: TCP}
          readinessProbe:
            exec: {command: [route-agent, ready]}
            periodSeconds: 5
          volumeMounts:
            - {name: run, mountPath: /run/routes, mountPropagation: HostToContainer}
      volumes:
        - name: plugins
          hostPath: {path: /opt/cni/bin, type: DirectoryOrCreate}
        - name: run
          emptyDir: {medium: Memory, sizeLimit: 16Mi}
