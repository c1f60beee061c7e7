#!/usr/bin/env bash
# The checks that are too slow for every change, to run before a release and after .ci/run: the pages
# in Firefox, the packages, and clang-tidy on all files. A test that is skipped here fails.
set -euo pipefail
cd "$(dirname "$0")/.."

tests/web/install.sh --firefox
/usr/bin/python3 -B -m pytest -q --no-skips --browser firefox tests/web tests/packages tests/e2e/test_faults.py
tests/python.sh --no-skips
tests/lint.sh --all
