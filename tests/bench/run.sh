#!/usr/bin/env bash
# tests/bench/run.sh [FLAGS]: installs what is missing, builds, and measures Muster beside its peers. See --help.
set -euo pipefail
# shellcheck source=launch/setup.sh
source "$(dirname "$(readlink -f "$0")")/../../launch/setup.sh"

install_packages build test bench
install_tools || true
install_conda mesa "$root/build/mesa" || true # the benchmark says what it skips
build "$root/build" "${test_options[@]}"
XDG_STATE_HOME=$root/build/test-state PATH=$PATH:/usr/sbin exec /usr/bin/python3 -B "$root/tests/bench/speed.py" "$@"
