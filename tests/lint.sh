#!/usr/bin/env bash
# Runs clang-format, shellcheck and clang-tidy, after tests/run.sh has made the build.
# With arguments, clang-tidy sees only those .cc files.
set -euo pipefail
cd "$(dirname "$0")/.."

deploy/install-packages.sh lint
files() { git ls-files --cached --others --exclude-standard -- "$@"; }

files '*.cc' '*.h' | xargs clang-format --dry-run --Werror
files '*.sh' .ci/run | xargs shellcheck
(($# > 0)) || set -- '*.cc'
files "$@" | xargs -P "$(nproc)" -n 1 clang-tidy -p build --quiet 2>&1 |
  { grep -v '^[0-9]* warnings\? generated' || true; }
echo "Lint passed."
