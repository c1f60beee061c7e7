#!/usr/bin/env bash
# How this store was made. A released format's store is never made again: it shows that later
# releases still open it. Its key and token guard nothing but made-up rows.
set -euo pipefail
cd "$(dirname "$0")"
PATH=$PWD/../../../build/bin:$PATH

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkfifo "$work/ready"
holdoutd --state "$work/state" --listen 127.0.0.1:0 >"$work/ready" &
read -r _ _ HOLDOUT_SERVER <"$work/ready"
HOLDOUT_TOKEN=$(<"$work/state/owner.token")
export HOLDOUT_SERVER HOLDOUT_TOKEN
seq 20 | awk 'BEGIN { print "id,y,word" } { print $1 "," $1 % 2 "," ($1 % 2 ? "odd" : "even") }' >"$work/rows.csv"

token() { grep -o 'hd_[0-9a-f]*'; }
ask() { # ANALYST DATASET POLICY QUERY...
  local own session
  read -ra policy <<<"$3"
  own=$(holdout analyst add "$1" --dataset "$2" "${policy[@]}" | token)
  session=$(holdout --token "$own" session open "$2" | grep -m 1 -o 's-[0-9a-f]\{16\}')
  holdout --token "$own" query "$session" "${@:4}"
}

holdout dataset add private "$work/rows.csv" --id id --epsilon 1e5 --accountant tight
holdout dataset add counted "$work/rows.csv" --mechanism ladder
ask plain private "--answers 10" y --request-id first
ask guessing private "--mechanism thresholdout" y y --guess 0.5 --guess 0
ask climbing counted "--answers 10" y "y / 2"
holdout competition create contest "$work/rows.csv" --metric accuracy --target y --guard ladder
holdout --token "$(holdout team add Otters --competition contest | token)" submit contest "$work/rows.csv"

kill $!
wait $!
cp "$work"/state/{holdout.db,holdout.key,owner.token} .
