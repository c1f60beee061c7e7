#!/usr/bin/env bash
# Opens a competition for a class, and writes a note with its token for each team into notes/.
# It passes files on standard input, so `holdout` may as well run in a container.
# Usage: class_competition.sh NAME SOLUTION TEAMS PAGE_URL
set -euo pipefail
name=${1:?the name} solution=${2:?the solution} teams=${3:?the list of teams} page=${4:?the URL}

# On a few thousand rows the Ladder ranks teams better than noise does.
holdout competition create "$name" - --metric accuracy --guard ladder --daily 5 <"$solution"

umask 077
mkdir -p notes
holdout team add --competition "$name" --from - <"$teams" >tokens.csv
number=0
while read -r line; do
  number=$((number + 1))
  printf 'Team: %s\nPage: %s/?competition=%s\nToken: %s\n' "${line%,*}" "$page" "$name" "${line##*,}" \
    >"notes/$number.txt"
done < <(tail -n +2 tokens.csv)
echo "Wrote tokens.csv, and a note for each of $number teams into notes/."
