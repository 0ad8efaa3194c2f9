#!/usr/bin/env bash
# tests/bench/all.sh: measures every timed figure of the manual, and leaves each script's output in build/figures/.
# It needs an idle machine. A script that fails does not stop the others, but makes the exit status 1.
set -euo pipefail
# shellcheck source=launch/setup.sh
source "$(dirname "$(readlink -f "$0")")/../../launch/setup.sh"
cd "$root"

install_packages browser
install_node_modules
mkdir -p build/figures
export XDG_STATE_HOME=$root/build/test-state

# measure NAME COMMAND...
measure() {
    echo "== $1 (at $SECONDS s)" >&2
    "${@:2}" >"build/figures/$1.txt" || {
        echo "$1 failed" >&2
        return 1
    }
}

status=0
python=(/usr/bin/python3 -B)
measure speed tests/bench/run.sh || status=1
for script in checkpoints traces kills flock live_view; do
    measure "$script" "${python[@]}" "tests/bench/$script.py" || status=1
done
measure state env PYTHONPATH=build/share/muster/python "${python[@]}" tests/bench/state.py || status=1

# These measure memory and curves, so they can share the cores.
scripts=()
for script in soak births models; do
    measure "$script" "${python[@]}" "tests/bench/$script.py" &
    scripts+=($!)
done
for script in "${scripts[@]}"; do
    wait "$script" || status=1
done
echo "== done (at $SECONDS s)" >&2
exit "$status"
