#!/usr/bin/env bash
# Builds with conda-forge's newest Clang and libraries, each file alone and with warnings as errors,
# and runs the tests. It takes about 20 minutes on two cores. Arguments go to ctest.
set -euo pipefail
cd "$(dirname "$0")/.."

deploy/install-packages.sh test
out=$PWD/build/newest
mapfile -t libraries < <(sed -n '/^  host:/,/^  run:/s/^    - \([^ ]*\).*/\1/p' deploy/conda/recipe.yaml)
[[ -d $out/env ]] || micromamba create --yes --quiet --prefix "$out/env" --channel conda-forge \
  clangxx cmake cpp-httplib gmock gtest ninja pkg-config valgrind "${libraries[@]}"
PATH=$out/env/bin:$PATH CC=clang CXX=clang++ cmake -S . -B "$out" -G Ninja \
  -DCMAKE_PREFIX_PATH="$out/env" -DHOLDOUT_PYTHON=/usr/bin/python3 \
  -DHOLDOUT_BUILD_TESTS=ON -DHOLDOUT_WERROR=ON
"$out/env/bin/cmake" --build "$out" --parallel "$(nproc)" -- -k 0
# The packages that those tests install are Debian's.
"$out/env/bin/ctest" --test-dir "$out" --parallel "$(nproc)" --output-on-failure \
  --exclude-regex Pytest.packages "$@"
