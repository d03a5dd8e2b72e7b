# A file that is easy to damage.
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {mode: '0644'}
--- # The agent.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: agent
  annotations: {}
spec:
  selector:
    matchLabels: {app: agent}
  template:
    metadata:
      labels: {app: agent}
    spec:
      futureField: {kept: [1, 2]}
      initContainers:
      - name: one # runs first
        image: a
      # The second.
      - {name: two, image: b}

      containers:
      - name: main
        image: agent:1   # pinned
        securityContext: {privileged: false}
        resources: {}
        command:
        - sh
        - -c
        - |
          echo "a  b"
          # part of the script
        env:
        - name: GONE
          value: x
        # Quoted, or it would be a boolean.
        - name: FLAG
          value: 'yes'
        - name: LIMIT
          valueFrom:
            resourceFieldRef: {resource: limits.cpu}
        volumeMounts:
        - {name: v, mountPath: /v}
      tolerations: [{operator: Exists}, {key: pool, value: edge}]
      volumes:
      - {name: v, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}}
      - name: s
        secret: {secretName: s, defaultMode: 0440, items: [{key: k, path: k, mode: 0755}]}
# The end.
