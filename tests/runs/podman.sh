#!/usr/bin/env bash
# Runs the tests of the sandbox under Podman, as root. tests/run.sh must have made the build.
set -euo pipefail
cd "$(dirname "$0")/../.."

work=$(mktemp -d)
trap 'podman system reset --force; rm -rf "$work"' EXIT
export BASE_PACKAGES=python3
# shellcheck source=tests/container/podman.sh
. tests/container/podman.sh
SANDBOX_FLAGS='--engine podman --image debian:bookworm-slim' \
  /usr/bin/python3 -B -m pytest -q "$@" tests/runs/test_sandbox.py
