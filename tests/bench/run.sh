#!/usr/bin/env bash
# Builds and runs the benchmark of docs/performance.md. Arguments name its parts: scans, tables, traffic,
# files, evaluations, leaks, widths, and tenfold, which needs 12 GB of disk and runs only when named.
# Peers are taken from $PYTHON, by default python3, and missing ones are skipped.
set -euo pipefail
cd "$(dirname "$0")/../.."

deploy/install-packages.sh build test
deploy/build.sh -DHOLDOUT_BUILD_TESTS=ON >&2
cmake --build build --parallel "$(nproc)" --target bench >&2
PEERS="$(command -v "${PYTHON:-python3}")" PEERS_SCRIPT=$PWD/tests/bench/peers.py build/bin/bench "$@"
