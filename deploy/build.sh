#!/usr/bin/env bash
# Builds holdoutd and holdout into build/bin/, after installing what is missing.
# Arguments go to CMake, and the build keeps what they set. Each library is compiled as one unit,
# which is quickest from scratch. -DCMAKE_UNITY_BUILD=OFF is quicker after a small edit.
set -euo pipefail
cd "$(dirname "$0")/.."

deploy/install-packages.sh build
first_time=()
[[ -f build/CMakeCache.txt ]] || first_time=(-G Ninja -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0)
cmake -S . -B build --log-level=WARNING "${first_time[@]}" "$@"
cmake --build build --parallel "$(nproc)" --target holdoutd holdout
