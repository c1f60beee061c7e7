#!/usr/bin/env bash
# Builds the image and does the main job in it, across a restart. It uses Docker where an engine
# answers, and otherwise podman, which needs root.
set -euo pipefail
cd "$(dirname "$0")/../.."

work=$(mktemp -d)
name=holdout-test-$$
state=/var/lib/holdout

engine=docker
docker info >/dev/null 2>&1 || engine=podman
clean_up() {
  "$engine" rm --force "$name" || true
  "$engine" volume rm "$name" || true
  "$engine" image rm "$name" || true
  rm -rf "$work"
} >/dev/null 2>&1
trap clean_up EXIT
# shellcheck source=tests/container/podman.sh
[[ $engine == docker ]] || source tests/container/podman.sh

passed=0
expect() { # WHAT PATTERN ACTUAL
  if [[ ! $3 =~ $2 ]]; then
    printf 'FAILED: %s\n  wanted: %s\n  got: %s\n' "$1" "$2" "$3" >&2
    exit 1
  fi
  echo "ok: $1"
  passed=$((passed + 1))
}

container() { "$engine" container inspect --format "$1" "$name"; }
inside() { "$engine" exec --interactive "$name" "$@"; }
published() { "$engine" port "$name" "$1"; }
as() { inside env "HOLDOUT_TOKEN=$1" holdout "${@:2}"; }
field() { sed -n "s/.*\"$1\":\"\([^\"]*\)\".*/\1/p"; }

start() {
  local check template='{{range slice .Config.Healthcheck.Test 1}}{{.}} {{end}}'
  "$engine" run --detach --name "$name" --volume "$name:$state" --env HOLDOUT_PLAINTEXT=yes \
    --publish 127.0.0.1::50051 --publish 127.0.0.1::8080 "$name" >/dev/null
  read -ra check <<<"$(container "$template")"
  expect "the image's health check passes" serving "$(inside "${check[@]}")"
}

stop() {
  "$engine" stop "$name" >/dev/null
  expect "the stop signal ends the server cleanly" '^0$' "$(container '{{.State.ExitCode}}')"
  "$engine" rm "$name" >/dev/null
}

"$engine" build --network host --tag "$name" .
expect "the state is a volume" "$state" \
  "$("$engine" image inspect --format '{{.Config.Volumes}}' "$name")"
start
expect "the server is process 1" '^holdoutd$' "$(inside cat /proc/1/comm)"
expect "it does not run as root" '^10001$' "$(inside id -u)"
expect "the image holds no compiler" '^none$' "$(inside sh -c 'command -v g++ || echo none')"
expect "the state is private" '^700 600 600 $' \
  "$(inside stat --printf '%a ' "$state" "$state/holdout.db" "$state/owner.token")"

owner=$(inside cat "$state/owner.token")
expect "a dataset is added" '"rows":50000' "$(
  { echo x; seq 50000; } | as "$owner" dataset add numbers - --answers 2 --json
)"
analyst=$(as "$owner" analyst add team-a --dataset numbers --json | field token)
session=$(as "$analyst" session open numbers --json | field session_id)
# Sigma is 0.0002, so the answer is 0.25 give or take 0.01 at fifty standard deviations.
expect "a query is answered" '"value":0\.2[45]' "$(as "$analyst" query "$session" 'x <= 12500' --json)"

predictions() { seq 6000 | awk -v right="$1" 'BEGIN { print "id,y" } { print $1 "," ($1 + ($1 % 101 > right)) % 2 }'; }
predictions 101 | as "$owner" benchmark create models - --metric accuracy >/dev/null
predictions 70 | as "$owner" evaluate models - --name old >/dev/null
predictions 90 | as "$owner" evaluate models - --name new >/dev/null

stop
start
expect "a benchmark outlives the container, and gives a verdict" '"shown":true' \
  "$(as "$owner" compare models new old --better-by 0.05 --json)"
expect "its final is exact" '"value":0\.(89|9[01])' "$(as "$owner" benchmark final models new --yes --json)"
expect "the spend outlives the container" '"answers_used":2,' \
  "$(as "$analyst" query "$session" 'x > 1' --json)"
expect "a spent session is refused" 'used all 2 answers.*exit 3' \
  "$(as "$analyst" query "$session" 'x > 2' 2>&1 || echo "exit $?")"
# Another container is the client, as a program on the host would be.
expect "the published port answers gRPC" serving "$(
  "$engine" run --rm --network host "$name" holdout health --server "$(published 50051)"
)"

# The class competition of the manual, with a `holdout` that runs in the container.
holdout() { inside holdout "$@"; }
inside sh -c "holdout login < $state/owner.token" >/dev/null
(
  examples=$PWD/client/examples
  cd "$work"
  seq 4000 | awk 'BEGIN { print "x,y" } { print $1 "," ($1 % 3 ? "a" : "b") }' >labelled.csv
  "$examples/split.py" labelled.csv y
  holdout competition create class - --metric accuracy --guard ladder --join-code open \
    --time-zone Europe/Berlin <solution.csv
  holdout competition join class 'Team 30' --code open </dev/null >token.txt
)
expect "a team submits to the published page" '"score":1' "$(
  curl --silent --data-binary @- --header 'Content-Type: text/csv' \
    --header "Authorization: Bearer $(grep -o 'hd_.*' "$work/token.txt")" \
    "http://$(published 8080)/api/v1/competitions/class/submissions" <"$work/solution.csv"
)"
expect "the close ranks it" 'Team 30' "$(holdout competition close class </dev/null)"
echo "$passed passed, 0 failed"
