#!/usr/bin/env bash
# Opens a competition for a class, and writes a note with its token for each team into notes/.
# It passes files on standard input, so `holdout` may as well run in a container.
# Usage: class_competition.sh NAME SOLUTION TEAMS PAGE_URL
set -euo pipefail
name=${1:?the name} solution=${2:?the solution} teams=${3:?the list of teams} page=${4:?the URL}

umask 077
if [[ -e notes || -e tokens.csv ]]; then
  echo "This folder has another class's notes or tokens.csv. Move them first." >&2
  exit 2
fi

# On a few thousand rows the Ladder ranks teams better than noise does.
holdout competition create "$name" - --metric accuracy --guard ladder --daily 5 <"$solution"
if ! tokens=$(holdout team add --competition "$name" --from - <"$teams"); then
  holdout competition delete "$name" --yes # So that this can be run again on a mended list.
  exit 2
fi
echo "$tokens" >tokens.csv

mkdir notes
number=0
while read -r line; do
  number=$((number + 1))
  # Without what makes the name a safe cell of a spreadsheet.
  team=$(sed -E "s/^\"(.*)\"$/\1/; s/\"\"/\"/g; s/^'([-=+@])/\1/" <<<"${line%,*}")
  printf 'Team: %s\nPage: %s/?competition=%s\nToken: %s\n' "$team" "${page%/}" "$name" "${line##*,}" \
    >"notes/$number.txt"
done < <(tail -n +2 tokens.csv)
echo "Wrote tokens.csv, and a note for each of $number teams into notes/."
