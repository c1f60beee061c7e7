#!/usr/bin/env bash
# Has a real Kubernetes API server, on loopback and with no nodes, validate deploy/kubernetes/ under
# the restricted pod security standard, and take the Jobs of a runner that has only its own Role. No
# pod runs. tests/run.sh must have made the build.
set -euo pipefail
cd "$(dirname "$0")/.."

deploy/install-tools.sh etcd kube-apiserver=kubernetes-server kubectl=kubernetes-client
PATH=$PWD/build/tools/bin:$PATH
work=$(mktemp -d)
servers=()
trap 'kill -9 "${servers[@]}"; rm -rf "$work"' EXIT

openssl genrsa -out "$work/key" 2048 2>/dev/null
echo 'test,admin,1,system:masters' >"$work/tokens"
etcd --data-dir "$work/etcd" --listen-peer-urls http://127.0.0.1:23801 \
  --listen-client-urls http://127.0.0.1:23791 --advertise-client-urls http://127.0.0.1:23791 \
  >"$work/etcd.log" 2>&1 &
servers+=($!)
kube-apiserver --etcd-servers http://127.0.0.1:23791 --bind-address 127.0.0.1 --secure-port 26443 \
  --advertise-address 127.0.0.1 --endpoint-reconciler-type none --cert-dir "$work" \
  --token-auth-file "$work/tokens" --authorization-mode RBAC \
  --service-account-issuer test \
  --service-account-key-file "$work/key" --service-account-signing-key-file "$work/key" \
  >"$work/api.log" 2>&1 &
servers+=($!)
disown -a

ask() {
  KUBECONFIG=/dev/null kubectl --server https://127.0.0.1:26443 --token test --cache-dir "$work" \
    --certificate-authority "$work/apiserver.crt" "$@"
}
for _ in {1..60}; do
  ask label namespace default pod-security.kubernetes.io/warn=restricted 2>/dev/null && break
  sleep 1
done
ask apply --dry-run=server --validate=strict --warnings-as-errors --filename deploy/kubernetes ||
  { tail "$work/api.log" && exit 1; }

ask apply --filename deploy/kubernetes/runner.yaml
export KUBECONFIG=$work/config
kubectl config set-cluster test --server https://127.0.0.1:26443 --certificate-authority "$work/apiserver.crt"
kubectl config set-credentials runner --token "$(ask create token holdout-runner)"
kubectl config set-context test --cluster test --user runner
kubectl config use-context test
KUBECACHEDIR=$work /usr/bin/python3 -B -m pytest -q tests/runs/kubernetes_engine.py
