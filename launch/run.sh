#!/usr/bin/env bash
# launch/run.sh [SCENARIO] [FLAGS]: `muster run` from a bare clone, packages and build included. By default, goal-game.
set -euo pipefail
# shellcheck source=launch/setup.sh
source "$(dirname "$(readlink -f "$0")")/setup.sh"

install_packages build
build "$root/build"
MUSTER_DEFAULT_SCENARIO=goal-game exec "$root/build/bin/muster" run "$@"
