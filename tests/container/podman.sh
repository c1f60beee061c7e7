# shellcheck shell=bash disable=SC2154
# Sets podman up for a script, with all of its files in $work. It needs root, but no registry and no
# daemon: the base image is bootstrapped from the mirror that apt uses.

deploy/install-packages.sh container
export BUILDAH_FORMAT=docker # The other format has no health check.
export CONTAINERS_CONF=$work/containers.conf CONTAINERS_STORAGE_CONF=$work/storage.conf

# By default podman raises these limits, which a virtual machine or a container may not allow.
cat >"$CONTAINERS_CONF" <<END
[containers]
default_ulimits = ["nofile=$(ulimit -n):$(ulimit -n)", "nproc=4096:4096"]
netns = "slirp4netns"
[engine]
runtime = "runc"
tmp_dir = "$work/engine"
END
cat >"$CONTAINERS_STORAGE_CONF" <<END
[storage]
driver = "overlay"
graphroot = "$work/storage"
runroot = "$work/run"
END

mmdebstrap --quiet --variant=minbase --include="${BASE_PACKAGES:-}" bookworm "$work/base.tar" \
  "$(tests/support/debian-mirror.sh)"
podman import --quiet --change 'ENV PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin' \
  "$work/base.tar" docker.io/library/debian:bookworm-slim
