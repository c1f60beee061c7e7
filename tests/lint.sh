#!/usr/bin/env bash
# Runs clang-format, shellcheck, ruff, ESLint, tsc and clang-tidy, after tests/run.sh has made the build.
# clang-tidy is slow, so it sees only the targets whose files have changed: since the upstream branch,
# or else in the last commit and after it. With --all it sees every target, and with files as arguments
# only those. --analyze is --all with the path-sensitive analyzer, which adds more than ten minutes.
set -euo pipefail
cd "$(dirname "$0")/.."

deploy/install-packages.sh lint
PATH=$PATH:$PWD/build/tools/bin
files() { git ls-files --cached --others --exclude-standard -- "$@"; }
tidy() {
  xargs -r -P "$(nproc)" -L 1 clang-tidy --quiet "$@" 2>&1 |
    { grep -v '^[0-9]* warnings\? generated' || true; }
}

# Prints a pattern for each changed file that finds the sources of its target. A header's are those of
# its folder. It fails if there is no history to compare with, or if the checks themselves have changed.
changed() {
  local base
  base=$(git merge-base HEAD '@{upstream}' 2>/dev/null) && [[ $base != "$(git rev-parse HEAD)" ]] ||
    base=$(git rev-parse --verify --quiet HEAD~) || return 1
  git diff --quiet "$base" -- '*.clang-tidy' || return 1
  { git diff --name-only "$base" && git ls-files --others --exclude-standard; } |
    sed -n "s|^\(.*\.cc\)$|$PWD/\1|p; s|^\(.*/\)[^/]*\.h$|$PWD/\1|p"
}

files '*.cc' '*.h' | xargs clang-format --dry-run --Werror
files '*.sh' '*.bash' .ci/run | xargs shellcheck
deploy/install-tools.sh ruff
files '*.py' | xargs ruff check --quiet --no-cache
files '*.py' | xargs ruff format --check --quiet --no-cache
tests/web/node_modules/.bin/eslint --config tests/web/eslint.config.js server/web/page
tests/web/node_modules/.bin/tsc --project tests/web
analyzer=('--checks=-clang-analyzer-*')
all=false
[[ ${1:-} != --analyze ]] || analyzer=()
[[ ${1:-} != --analyze && ${1:-} != --all ]] || { all=true && shift; }
if (($# > 0)); then
  files "$@" | tidy -p build
else
  # Most of clang-tidy's time goes on the libraries' headers, so it reads each target as one unit.
  # Its analyzer follows the included sources only in a path that holds "UnifiedSource".
  units=build/UnifiedSource
  cmake -S . -B $units -G Ninja --log-level=ERROR -DHOLDOUT_BUILD_TESTS=ON -DCMAKE_UNITY_BUILD=ON \
    -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 -DCMAKE_CXX_FLAGS="-isystem $PWD/build/generated" >/dev/null
  cp tests/.clang-tidy $units/tests/
  find $units -name 'unity_*.cxx' -exec sed -i 's|^#include ".*"$|& // NOLINT(bugprone-suspicious-include)|' {} +
  { ! $all && changed >$units/changed; } || echo "$PWD/" >$units/changed
  sed -n 's|^ *"file": "\(.*\)",\?$|\1|p' $units/compile_commands.json | grep -v '\.pb\.cc$' | sort -r |
    while read -r unit; do
      if grep -qFf $units/changed "$unit" - <<<"$unit"; then echo "$unit"; fi
    done | tidy -p $units "${analyzer[@]}"
fi
echo "Lint passed."
