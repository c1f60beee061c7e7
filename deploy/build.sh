#!/usr/bin/env bash
# Builds holdoutd and holdout into build/bin/, after installing what is missing.
# Arguments go to CMake, and the build keeps what they set.
set -euo pipefail
cd "$(dirname "$0")/.."

deploy/install-packages.sh build
first_time=()
[[ -f build/CMakeCache.txt ]] || first_time=(-G Ninja -DHOLDOUT_BUILD_TESTS=OFF)
cmake -S . -B build --log-level=WARNING "${first_time[@]}" "$@"
cmake --build build --parallel "$(nproc)" --target holdoutd holdout
