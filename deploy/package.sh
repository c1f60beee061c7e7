#!/usr/bin/env bash
# Builds the conda package and both wheels into build/dist. It needs micromamba, and no compiler.
set -euo pipefail
cd "$(dirname "$0")/.."

work=$PWD/build/package
dist=$PWD/build/dist
create() { micromamba create --yes --quiet --channel conda-forge --prefix "$work/$1" "${@:2}"; }
[[ -d $work/tools ]] || create tools auditwheel hatchling patchelf python rattler-build wheel
PATH=$work/tools/bin:$PATH
HOLDOUT_VERSION=$(cd client/python && hatchling version)
export HOLDOUT_VERSION

rm -rf "$dist" "$work/installed"
rattler-build build --recipe deploy/conda --output-dir "$work/conda" --channel conda-forge
mkdir -p "$dist/conda"
cp -r "$work"/conda/{linux-*,noarch} "$dist/conda"

(cd client/python && hatchling build --target wheel --directory "$dist")
create installed --channel "$dist/conda" holdout
python deploy/platform_wheel.py "$dist"/*-any.whl "$work/installed" "$dist"
report=$(auditwheel show "$dist"/*manylinux*.whl)
echo "$report"
grep -q 'consistent with the following platform tag: "manylinux_2_\(17\|2[4-8]\)_' <<< "${report//$'\n'/ }"
