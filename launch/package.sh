#!/usr/bin/env bash
# launch/package.sh: builds the Debian package in build/, and prints its path.
set -euo pipefail
# shellcheck source=launch/setup.sh
source "$(dirname "$(readlink -f "$0")")/setup.sh"

install_packages build package
build "$root/build"
cd "$root/build"
rm -f muster_*.deb
cpack >&2
ls "$PWD"/muster_*.deb
