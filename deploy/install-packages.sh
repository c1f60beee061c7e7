#!/usr/bin/env bash
# Installs the missing Debian packages of the named groups in deploy/packages.txt.
# Usage: deploy/install-packages.sh GROUP...
set -euo pipefail

packages=$(awk -v groups=" $* " '
  /^\[/ { wanted = index(groups, " " substr($0, 2, length($0) - 2) " "); next }
  wanted && /^[a-z]/' "$(dirname "$0")/packages.txt")

if ! command -v apt-get >/dev/null; then
  echo "This system has no apt-get. Install its equivalents of: ${packages//$'\n'/ }" >&2
  exit 0
fi

missing=()
for package in $packages; do
  [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
    missing+=("$package")
done
((${#missing[@]} > 0)) || exit 0

echo "Installing ${missing[*]}" >&2
as_root=(env DEBIAN_FRONTEND=noninteractive)
((EUID == 0)) || as_root=(sudo "${as_root[@]}")
# One unreachable source fails the update, although the others may have all that is needed.
"${as_root[@]}" apt-get update -qq || echo "Going on with the package lists that did load." >&2
"${as_root[@]}" apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null
