#!/usr/bin/env bash
# Installs programs that Debian 12 lacks into build/tools/bin, from conda-forge, unless they are on
# the PATH. Usage: deploy/install-tools.sh PROGRAM[=PACKAGE]...
set -euo pipefail
cd "$(dirname "$0")/.."

missing=()
for tool; do
  PATH=$PATH:build/tools/bin command -v "${tool%=*}" >/dev/null || missing+=("${tool#*=}")
done
((${#missing[@]} > 0)) || exit 0

if ! command -v micromamba >/dev/null; then
  echo "Install ${missing[*]}, or micromamba, with which this script can." >&2
  exit 1
fi
[[ -d build/tools/conda-meta ]] && action=install || action=create
micromamba "$action" --yes --prefix "$PWD/build/tools" --channel conda-forge "${missing[@]}"
