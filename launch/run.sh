#!/usr/bin/env bash
# launch/run.sh [SCENARIO] [FLAGS]: `muster run` from a bare clone, packages and build included.
# Without a SCENARIO it runs the default_scenario that a world declares in its world.yaml.
set -euo pipefail
# shellcheck source=launch/setup.sh
source "$(dirname "$(readlink -f "$0")")/setup.sh"

install_packages build
build "$root/build"
MUSTER_USE_DEFAULT_SCENARIO=1 exec "$root/build/bin/muster" run "$@"
