# A runner that starts a Job for each model run. docs/model-runs.md makes the secret that it needs.
# Its image is Holdout's with kubectl added, and `models:1` is the environment that packages get.
apiVersion: v1
kind: ServiceAccount
metadata: {name: holdout-runner}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: holdout-runner}
rules:
  - {apiGroups: [batch], resources: [jobs], verbs: [create, get, list, watch, delete]}
  - {apiGroups: [""], resources: [pods], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [pods/exec], verbs: [create, get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: holdout-runner}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: holdout-runner}
subjects:
  - {kind: ServiceAccount, name: holdout-runner}
---
# Nothing reaches a run's pod, and it reaches nothing. The cluster's network plugin must enforce this.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: holdout-run}
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: holdout-run}
  policyTypes: [Ingress, Egress]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: holdout-runner}
spec:
  replicas: 4  # Each has one run going at a time.
  selector:
    matchLabels: {app: holdout-runner}
  template:
    metadata:
      labels: {app: holdout-runner}
    spec:
      serviceAccountName: holdout-runner
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: runner
          image: holdout-runner:0.1.0
          command: [holdout, runner, work, --engine=kubernetes, "--image=models:1"]
          env:
            - {name: HOME, value: /tmp}
          envFrom:
            - secretRef: {name: holdout-runner}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: work, mountPath: /tmp}
      volumes:
        - {name: work, emptyDir: {}}
