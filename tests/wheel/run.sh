#!/usr/bin/env bash
# tests/wheel/run.sh [SUITE]: builds the wheel, and runs check.py on it in a clean Debian, as a user without root. That
# Debian has Python and pip, and sees nothing of this machine's files. SUITE is its release, by default this machine's.
# tests/wheel/run.sh --here: the same in a virtual environment on this machine, which is quicker and needs no root.
set -euo pipefail
shopt -s inherit_errexit
# shellcheck source=launch/setup.sh
source "$(dirname "$(readlink -f "$0")")/../../launch/setup.sh"

# Runs in the folder that prepare() has filled.
# shellcheck disable=SC2016
steps='python3 -m venv "the venv" && . "the venv/bin/activate" && pip install -q --no-index muster-*.whl &&
       rm muster-*.whl && python check.py'

# prepare FOLDER: the wheel, the check, and the results that an ordinary build gives.
prepare() {
    local muster=$root/build/bin/muster
    cp "$wheel" "$root/tests/wheel/check.py" "$root/tests/system/links.py" "$root/examples/models/schelling.py" "$1"
    export MUSTER_RUN_DIR=$1/runs XDG_STATE_HOME=$root/build/test-state
    "$muster" run goal-game --fast --ticks 50 --json >"$1/goal-game.json"
    "$muster" run "$1/schelling.py" --fast --ticks 5 --seed 1 --json >"$1/schelling.json"
    rm -rf "$MUSTER_RUN_DIR"
}

check_here() {
    folder=$(mktemp -d)
    trap 'rm -rf "$folder"' EXIT
    prepare "$folder"
    cd "$folder"
    env -i HOME="$folder" PATH=/usr/bin:/bin sh -c "$steps"
}

check_in_clean_debian() {
    local system=$root/build-wheel/debian-$1
    if [[ ! -f $system/complete ]]; then
        echo "Installing Debian $1 in $system" >&2
        rm -rf "$system"
        unshare --mount debootstrap --variant=minbase --include=python3,python3-pip,python3-venv "$1" "$system" >&2
        chroot "$system" useradd user
        touch "$system/complete"
    fi
    rm -rf "${system:?}/home/user"
    mkdir "$system/home/user"
    prepare "$system/home/user"
    chroot "$system" chown -R user: /home/user
    # The mount and every process end with these namespaces.
    unshare --mount --pid --fork --mount-proc="$system/proc" chroot "$system" su - user -c "$steps"
}

if [[ ${1:-} == --here ]]; then
    install_packages build venv
elif (($(id -u) == 0)); then
    install_packages build clean
else
    echo "A clean Debian needs root; tests/wheel/run.sh --here does not." >&2
    exit 2
fi
build "$root/build" "${test_options[@]}"
wheel=$("$root/launch/wheel.sh" --config-settings cmake.define.MUSTER_WERROR="${MUSTER_WERROR:-OFF}")
if [[ ${1:-} == --here ]]; then
    check_here
else
    check_in_clean_debian "${1:-$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)}"
fi
