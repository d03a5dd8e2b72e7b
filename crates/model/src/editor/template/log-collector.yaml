apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: log-collector
spec:
  selector:
    matchLabels:
      app: log-collector
  template:
    metadata:
      labels:
        app: log-collector
    spec:
      # Tainted nodes write logs too.
      tolerations:
        - operator: Exists
      containers:
        - name: collector
          image: fluent/fluent-bit:4.0
          args:
            - --input=tail
            - --prop=path=/var/log/containers/*.log
            # Reading its own output would never end.
            - --prop=exclude_path=/var/log/containers/$(POD_NAME)_*
            - --prop=db=/state/positions.db
            # Replace this with your log store.
            - --output=stdout
          env:
            - name: POD_NAME
              valueFrom:
                fieldRef:
                  fieldPath: metadata.name
          resources:
            requests:
              cpu: 100m
              memory: 128Mi
            limits:
              memory: 256Mi
          volumeMounts:
            - name: logs
              mountPath: /var/log
              readOnly: true
            - name: state
              mountPath: /state
      volumes:
        - name: logs
          hostPath:
            path: /var/log
        # On the node, so that a new pod carries on where the old one stopped.
        - name: state
          hostPath:
            path: /var/lib/log-collector
            type: DirectoryOrCreate
