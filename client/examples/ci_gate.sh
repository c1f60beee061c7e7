#!/usr/bin/env bash
# Exits with 0 if the test set shows that the new model's accuracy beats the old one's by MARGIN,
# and with 5 if it does not. PAIRED is a CSV file with the columns id, old and new.
# Usage: ci_gate.sh DATASET TARGET PAIRED [MARGIN] [GAIN_ON_VALIDATION_DATA]
set -euo pipefail
dataset=${1:?the dataset} target=${2:?its target} paired=${3:?the predictions} margin=${4:-0.01}

opened=$(holdout session open "$dataset" --reuse)
session=$(grep -m 1 -o 's-[0-9a-f]\{16\}' <<<"$opened")

# With this request id, a job that is run again on the same file gets the same answer for free.
request=$({ echo "$target $margin ${5:-}" && cat "$paired"; } | sha256sum | cut -c 1-32)

holdout query "$session" "(new == $target) - (old == $target)" --range -1:1 --with "$paired" \
  --at-least "$margin" ${5:+--guess "$5"} --request-id "$request"
