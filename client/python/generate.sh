#!/usr/bin/env bash
# Writes holdout/v1/ from the protos, here or under the folder that is given.
#
# The output is committed, so that pip needs no protoc. It comes from Debian 12's, because code from
# a newer protoc refuses to load on any older protobuf.
set -euo pipefail
out=$(realpath "${1:-$(dirname "$0")}")
cd "$(dirname "$0")/../../proto"

rm -f "$out"/holdout/v1/*_pb2.py*
protoc --python_out="$out" --pyi_out="$out" holdout/v1/*.proto
protoc --include_source_info --descriptor_set_out=/dev/stdout holdout/v1/*.proto |
  /usr/bin/python3 ../client/python/generate_records.py >"$out/holdout/v1/records_pb2.py"
touch "$out/holdout/v1/__init__.py"
