#!/usr/bin/env bash
# Installs what checks the pages: axe-core, ESLint and TypeScript. With --firefox, it also installs
# that browser, whose driver Debian 12 lacks and conda-forge has.
set -euo pipefail
cd "$(dirname "$0")/../.."

if [[ ${1:-} == --firefox ]]; then
  deploy/install-packages.sh firefox
  deploy/install-tools.sh geckodriver
fi
command -v npm >/dev/null || deploy/install-packages.sh npm
[[ tests/web/node_modules -nt tests/web/package-lock.json ]] ||
  npm ci --prefix tests/web --no-audit --no-fund --ignore-scripts
