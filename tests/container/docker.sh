# shellcheck shell=bash disable=SC2154,SC2034
# Docker as the engine of run.sh, which sets $name and $state.

page=http://127.0.0.1:8080/

build() { docker build --tag "$name" .; }
config() { docker image inspect --format "{{with .Config}}$1{{end}}" "$name"; }
start() { docker run --detach --name "$name" --volume "$name:$state" "$name" >/dev/null; }
stop() { docker stop "$name" >/dev/null && docker rm "$name" >/dev/null; }
inside() { docker exec --interactive "$name" "$@"; }

clean_up() {
  docker rm --force "$name" || true
  docker volume rm "$name" || true
  docker image rm "$name" || true
} >/dev/null 2>&1
