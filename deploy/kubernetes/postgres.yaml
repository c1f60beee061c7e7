# One PostgreSQL server with no standby. A managed one with synchronous replication serves better.
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: holdout-postgres}
spec:
  serviceName: holdout-postgres
  selector:
    matchLabels: {app: holdout-postgres}
  template:
    metadata:
      labels: {app: holdout-postgres}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        fsGroup: 999
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: postgres
          image: postgres:15
          env:
            - {name: PGDATA, value: /var/lib/postgresql/data/holdout}
            - {name: POSTGRES_USER, value: holdout}
            - name: POSTGRES_PASSWORD
              valueFrom:
                secretKeyRef: {name: holdout-postgres, key: password}
          ports: [{containerPort: 5432}]
          readinessProbe:
            exec: {command: [pg_isready, --host=127.0.0.1]}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts: [{name: data, mountPath: /var/lib/postgresql/data}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 50Gi}
---
apiVersion: v1
kind: Service
metadata: {name: holdout-postgres}
spec:
  clusterIP: None
  selector: {app: holdout-postgres}
  ports: [{port: 5432}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: holdout-postgres}
spec:
  podSelector:
    matchLabels: {app: holdout-postgres}
  ingress:
    - from: [{podSelector: {matchLabels: {app: holdout}}}]
