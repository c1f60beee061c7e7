#!/usr/bin/env bash
# Fuzzes the parsers, one on each core, under ASan and UBSan.
# Usage: tests/fuzz/run.sh [SECONDS [NAME...]]. Without a time it is a short run with a fixed seed.
set -euo pipefail
cd "$(dirname "$0")/../.."

deploy/install-packages.sh build fuzz
out=build/fuzz
CC=clang CXX=clang++ cmake -S . -B $out -G Ninja --log-level=WARNING -DHOLDOUT_FUZZ=ON \
  -DHOLDOUT_SANITIZE=address,undefined -DCMAKE_UNITY_BUILD=ON \
  -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 \
  -DCMAKE_CXX_FLAGS_RELEASE="-O1 -DNDEBUG -DHWY_COMPILE_ONLY_STATIC -fsanitize=fuzzer-no-link"
names=("${@:2}")
((${#names[@]} > 0)) || names=(reader cells logs markdown expression)
cmake --build $out --parallel "$(nproc)" --target "${names[@]/#/fuzz_}"

rm -rf $out/corpus && mkdir -p $out/corpus/{cells,expression,logs,markdown,reader}
split --lines=1 tests/fuzz/expressions.txt $out/corpus/expression/
split --lines=12 docs/benchmarks.md $out/corpus/markdown/
printf '[a]: /b "c"\n\n[a] ![a] <b>\n\n|a|b|\n|-|-|\n|1|' >$out/corpus/markdown/links
# seed NAME CHOICE FILE... adds each file with the last byte that chooses its options.
seed() {
  for file in "${@:3}"; do
    { cat "$file" && printf '%b' "\\0$(printf %o "$2")"; } >"$out/corpus/$1/$2-${file##*/}"
  done
}
printf '\x89Holdout columns\n\4\0\0\0id\xffytf\1\0\0\0\1\0\0\0a\0\0\0\0\0\0\x80?\0\0\0\0' >$out/typed
echo 'pass' >$out/predict.py && tar -C $out -czf $out/package.tgz predict.py
python3 -m zipfile -c $out/package.zip $out/predict.py
seed reader 39 tests/data/submissions/* tests/fuzz/*.json* $out/typed $out/package.{tgz,zip}
# shellcheck disable=SC2016  # split's own shell expands it.
split --lines=1 --filter='read -r line; printf %b "$line" >$FILE' tests/fuzz/tables.txt $out/table-
for choice in 0 1 2 3 4 5 6 7 10 16; do
  seed cells $choice $out/table-*
  seed logs $choice tests/fuzz/*.json*
done

length="-seed=1 -runs=30000"
[[ -z ${1:-} ]] || length=-max_total_time=$1
printf '%s\n' "${names[@]}" | xargs -P "$(nproc)" -I NAME sh -c "
  $out/bin/fuzz_NAME $length -max_len=4096 -timeout=20 -artifact_prefix=$out/NAME- \
    $out/corpus/NAME >$out/NAME.log 2>&1 || { tail -n 60 $out/NAME.log; exit 1; }
  echo NAME: \$(tail -n 1 $out/NAME.log)"
