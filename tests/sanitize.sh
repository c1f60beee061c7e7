#!/usr/bin/env bash
# Builds and runs the tests under a sanitizer, in a folder of its own.
# Usage: tests/sanitize.sh address | thread
set -euo pipefail
cd "$(dirname "$0")/.."

deploy/install-packages.sh build test
case ${1:-} in
  address) checks=address,undefined targets=(server_tests e2e_tests) ;;
  thread) checks=thread targets=(server_tests) ;; # gRPC is not built for it.
  *) echo "Usage: $0 address | thread" >&2 && exit 2 ;;
esac
cmake -S . -B "build/$1" -G Ninja --log-level=WARNING -DHOLDOUT_SANITIZE="$checks" \
  -DHOLDOUT_BUILD_TESTS=ON \
  -DCMAKE_CXX_FLAGS_RELEASE="-O0 -DNDEBUG" -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0
cmake --build "build/$1" --parallel "$(nproc)" --target "${targets[@]}"
for target in "${targets[@]}"; do
  "build/$1/bin/$target" --gtest_brief=1
done
