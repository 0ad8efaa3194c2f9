# shellcheck shell=bash
# What the scripts share: installing packages and building. All of it writes to stderr, since stdout is the run's.

root=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." && pwd)

# shellcheck disable=SC2034 # the test scripts use these
{
    test_options=(-DMUSTER_TESTS=ON -DMUSTER_WERROR="${MUSTER_WERROR:-OFF}")
    # Light optimisation and lld halve the time that this build takes.
    sanitizer_options=("${test_options[@]}" -DMUSTER_SANITIZE=ON -DCMAKE_C_COMPILER=clang -DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld
        "-DCMAKE_C_FLAGS_RELWITHDEBINFO=-O1 -gline-tables-only")
}

is_installed() {
    dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

# packages_for PURPOSE...: one a line, each with the command that can stand in for it, if any.
packages_for() {
    local purpose
    for purpose in "$@"; do
        awk -v purpose="$purpose" '$1 == purpose { print $2, $3 }' "$root/launch/packages.txt"
    done
}

# install_packages PURPOSE...
install_packages() {
    command -v apt-get >/dev/null || return 0 # elsewhere, a failed build prints the list
    local package stand_in missing=() as_root=()
    while read -r package stand_in; do
        is_installed "$package" || command -v "$stand_in" >/dev/null || missing+=("$package")
    done < <(packages_for "$@")
    ((${#missing[@]} > 0)) || return 0
    if (($(id -u) != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "Muster needs these packages, and there is no sudo to install them with: ${missing[*]}" >&2
            return 1
        fi
        as_root=(sudo)
    fi
    echo "Installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq >&2 || true # one dead source need not stop the others
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

install_node_modules() {
    if [[ $root/package-lock.json -nt $root/node_modules/.package-lock.json ]]; then
        echo "Installing the browser tests' tools with npm, in $root/node_modules" >&2
        npm ci --prefix "$root" --ignore-scripts --no-audit --no-fund --loglevel=error >&2
    fi
}

# install_conda PURPOSE FOLDER: fills the folder from conda-forge, unless it is up to date. Fails quietly if there is no
# micromamba to do that with.
install_conda() {
    local tools=$2 wanted
    mapfile -t wanted < <(packages_for "$1" | awk '{ print $1 }')
    [[ -f $tools/packages.txt && $(<"$tools/packages.txt") == "${wanted[*]}" ]] && return 0
    command -v micromamba >/dev/null || return 1
    echo "Installing with micromamba, in $tools: ${wanted[*]}" >&2
    rm -rf "$tools"
    micromamba create -q -y -p "$tools" -c conda-forge "${wanted[@]}" >&2 && echo "${wanted[*]}" >"$tools/packages.txt"
}

install_tools() {
    install_conda tools "$root/build/tools"
}

# configure FOLDER [CMAKE OPTION]...: does nothing if the options are the last ones, since the build sees other changes.
configure() {
    local folder=$1 generator=()
    shift
    [[ -f $folder/CMakeCache.txt && -f $folder/options.txt && $(<"$folder/options.txt") == "$*" ]] && return 0
    [[ ! -f $folder/CMakeCache.txt ]] && command -v ninja >/dev/null && generator=(-G Ninja)
    rm -f "$folder/options.txt"
    cmake -S "$root" -B "$folder" "${generator[@]}" "$@" && echo "$*" >"$folder/options.txt"
}

# [build_target=NAME] build FOLDER [CMAKE OPTION]...: quiet unless it has work to do or fails.
build() {
    local folder=$1
    shift
    mkdir -p "$folder"
    (
        flock 9 # two runs that start together share one build
        [[ -f $folder/CMakeCache.txt ]] || echo "Building Muster in $folder" >&2
        if ! { configure "$folder" "$@" && cmake --build "$folder" -j "$(nproc)" --target "${build_target:-all}"; } \
            >"$folder/build.log" 2>&1; then
            tail -n 60 "$folder/build.log" >&2
            echo "The build failed. It needs these Debian packages, or their equals:" \
                "$(packages_for build test browser | awk '{ print $1 }' | xargs) (from \"check\" on, only for the tests)" >&2
            return 1
        fi
    ) 9>"$folder/build.lock"
}
