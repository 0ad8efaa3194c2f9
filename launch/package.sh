#!/usr/bin/env bash
# launch/package.sh: builds the Debian package in build/, and prints its path.
set -euo pipefail
# shellcheck source=launch/setup.sh
source "$(dirname "$(readlink -f "$0")")/setup.sh"

install_packages build package
build "$root/build"
cd "$root/build"
rm -f muster_*.deb
# Without this, CPack warns for each plug-in that it has no soname.
cpack -D CMAKE_SUPPRESS_DEVELOPER_WARNINGS=ON >&2
ls "$PWD"/muster_*.deb
