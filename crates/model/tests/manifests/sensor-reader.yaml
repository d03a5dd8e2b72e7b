# As a tool exports it: sorted keys, nulls, empty maps, a status and no namespace, with a device and a projected volume.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  creationTimestamp: null
  name: sensor-reader
spec:
  revisionHistoryLimit: 3
  selector:
    matchLabels:
      app: sensor-reader
  template:
    metadata:
      creationTimestamp: null
      labels:
        app: sensor-reader
    spec:
      containers:
      - envFrom:
        - prefix: SENSOR_
          secretRef:
            name: sensor-login
            optional: true
        image: registry.example:5000/edge/sensor-reader@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef
        lifecycle:
          preStop:
            sleep:
              seconds: 2
        name: reader
        resources:
          limits:
            example.com/sensor: "1"
            memory: 129e6
        volumeMounts:
        - mountPath: /var/run/identity
          name: identity
      - image: registry.example:5000/edge/uplink:7
        name: uplink
        resources: {}
      imagePullSecrets:
      - name: edge-registry
      nodeSelector:
        example.com/has-sensor: "true"
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      volumes:
      - name: identity
        projected:
          sources:
          - serviceAccountToken:
              audience: uplink
              expirationSeconds: 3600
              path: token
          - downwardAPI:
              items:
              - fieldRef:
                  fieldPath: metadata.labels
                path: labels
  updateStrategy:
    type: OnDelete
status:
  currentNumberScheduled: 0
  desiredNumberScheduled: 0
  numberMisscheduled: 0
  numberReady: 0
