# The replicas. docs/operations.md makes the three secrets that they need. Set `image` to your build.
apiVersion: apps/v1
kind: Deployment
metadata: {name: holdout}
spec:
  replicas: 3
  selector:
    matchLabels: {app: holdout}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  template:
    metadata:
      labels: {app: holdout}
    spec:
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 35
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app: holdout}
      containers:
        - name: holdout
          image: holdout:0.1.0
          command:
            - sh
            - -c
            - >-
              install -D -m 600 -t /tmp/state /secrets/state/holdout.key /secrets/state/owner.token &&
              exec holdoutd --state=/tmp/state
              --listen=0.0.0.0:50051 --http=0.0.0.0:8443 --metrics=0.0.0.0:9464
              --tls-cert=/secrets/tls/tls.crt --tls-key=/secrets/tls/tls.key
              --cache-memory=4GB --upload-memory=1GB --drain-delay=5
          env:
            - {name: HOLDOUT_DATABASE, value: "postgresql://holdout@holdout-postgres/holdout"}
            - name: PGPASSWORD
              valueFrom:
                secretKeyRef: {name: holdout-postgres, key: password}
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: page, containerPort: 8443}
            - {name: metrics, containerPort: 9464}
          startupProbe:
            httpGet: {path: /healthz, port: metrics, scheme: HTTPS}
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: {path: /healthz, port: metrics, scheme: HTTPS}
          readinessProbe:
            httpGet: {path: /readyz, port: metrics, scheme: HTTPS}
            periodSeconds: 2
          resources:
            requests: {cpu: "1", memory: 8Gi}
            limits: {memory: 8Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: state, mountPath: /secrets/state, readOnly: true}
            - {name: tls, mountPath: /secrets/tls, readOnly: true}
            - {name: scratch, mountPath: /tmp}
      volumes:
        - {name: state, secret: {secretName: holdout-state}}
        - {name: tls, secret: {secretName: holdout-tls}}
        - {name: scratch, emptyDir: {medium: Memory}}
---
apiVersion: v1
kind: Service
metadata: {name: holdout}
spec:
  selector: {app: holdout}
  ports:
    - {name: grpc, port: 50051, targetPort: grpc}
    - {name: page, port: 443, targetPort: page}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: holdout}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app: holdout}
