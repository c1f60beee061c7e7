#!/usr/bin/env bash
# Lints the protos, and checks that they break no program written against the released ones, and
# that the Python package's copy is current.
# A release freezes what it adds with: buf build proto --exclude-source-info -o tests/data/api.binpb
# It then empties tests/data/api_breaks.txt.
set -euo pipefail
cd "$(dirname "$0")/.."

deploy/install-packages.sh build
deploy/install-tools.sh buf
buf=$(PATH=$PATH:build/tools/bin command -v buf)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

$buf lint proto
# CHANGELOG.md has the upgrade step for each of the breaks that are listed.
diff tests/data/api_breaks.txt <($buf breaking proto --against tests/data/api.binpb | cut -d: -f4- | sort)

cp -r proto "$work/renamed"
sed -i 's/ answers_left = / answers_remaining = /' "$work/renamed/holdout/v1/types.proto"
if [[ $($buf breaking "$work/renamed" --against tests/data/api.binpb) != *answers_remaining* ]]; then
  echo "The check did not report a field that was renamed on purpose." >&2 && exit 1
fi

client/python/generate.sh "$work"
diff --recursive --brief --exclude __pycache__ "$work/holdout/v1" client/python/holdout/v1 ||
  { echo "Run client/python/generate.sh." >&2 && exit 1; }
echo "The API passed."
