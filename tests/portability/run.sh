#!/usr/bin/env bash
# tests/portability/run.sh [PLATFORM]...: fails unless every shipped scenario, a short training and the public
# mathematical functions give the same bits on each of gcc, no-fma, clang and aarch64, or on those that are named.
set -euo pipefail
shopt -s inherit_errexit nullglob
# shellcheck source=launch/setup.sh
source "$(dirname "$(readlink -f "$0")")/../../launch/setup.sh"

work=$root/build-portability
sysroot=$work/sysroot
libraries=$sysroot/usr/lib/aarch64-linux-gnu
ticks=${MUSTER_TICKS:-600}

# Unpacks the arm64 builds of Muster's libraries. apt gets a state of its own, so the machine's stays as it is.
fetch_sysroot() {
    local wanted package link state=$work/apt
    mapfile -t wanted < <(packages_for build | awk '/^lib.*-dev / { print $1 }')
    [[ -f $sysroot/packages.txt && $(<"$sysroot/packages.txt") == "${wanted[*]}" ]] && return 0
    echo "Unpacking libraries for arm64 in $sysroot" >&2
    rm -rf "$sysroot" "$state"
    mkdir -p "$sysroot/usr/lib" "$state/lists/partial" "$state/archives/partial"
    ln -s usr/lib "$sysroot/lib"
    touch "$state/status"
    local apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o "APT::Sandbox::User=$(id -un)"
        -o "Dir::State=$state" -o "Dir::State::status=$state/status" -o "Dir::Cache=$state")
    "${apt[@]}" update >&2 || true # one dead source need not stop the others
    "${apt[@]}" install -y --download-only --no-install-recommends "${wanted[@]}" >&2
    for package in "$state"/archives/*.deb; do
        dpkg-deb --fsys-tarfile "$package" | tar -x --keep-directory-symlink -C "$sysroot"
    done
    while read -r link; do
        ln -sfnr "$sysroot$(readlink "$link")" "$link"
    done < <(find "$sysroot/usr/lib" -type l -lname '/*')
    for package in blas lapack; do # what update-alternatives would do
        ln -sr "$libraries/$package"/*.so* "$libraries/"
        ln -s "$package-netlib.pc" "$libraries/pkgconfig/$package.pc"
    done
    rm -rf "$state"
    echo "${wanted[*]}" >"$sysroot/packages.txt"
}

# The kernel cannot start an arm64 program unless binfmt_misc is set up, so a script takes the place of each.
emulate() {
    local program
    for program in "$@"; do
        mv "$program" "$program.arm64"
        # shellcheck disable=SC2016 # the script expands it
        printf '#!/bin/sh\nexec qemu-aarch64 "$0.arm64" "$@"\n' >"$program"
        chmod +x "$program"
    done
}

# install_build PREFIX FOLDER COMPILER...: installs a build, and compiles functions.c against it as a user would.
install_build() {
    local prefix=$1 folder=$2 flags
    shift 2
    rm -rf "$prefix"
    cmake --install "$folder" --prefix "$prefix" >/dev/null
    read -ra flags < <(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --cflags --libs muster)
    "$@" -O2 "$root/tests/portability/functions.c" "${flags[@]}" -o "$prefix/bin/functions"
}

# prepare PLATFORM: installs Muster in $work/PLATFORM, and exports what it needs to run.
prepare() {
    local prefix=$work/$1 programs
    case $1 in
    gcc | no-fma)
        build "$root/build"
        install_build "$prefix" "$root/build" gcc
        # glibc then picks the functions that a processor without fused multiply-add gets.
        [[ $1 == gcc ]] || export GLIBC_TUNABLES=glibc.cpu.hwcaps=-AVX2,-FMA,-FMA4,-AVX2_Usable,-FMA_Usable
        ;;
    clang)
        # With every instruction that this processor has, fused multiply-add among them.
        build "$work/build-clang" -DCMAKE_C_COMPILER=clang -DCMAKE_C_FLAGS=-march=native
        install_build "$prefix" "$work/build-clang" clang -march=native
        ;;
    aarch64)
        fetch_sysroot
        export QEMU_LD_PREFIX=$sysroot
        PKG_CONFIG_SYSROOT_DIR=$sysroot PKG_CONFIG_LIBDIR=$libraries/pkgconfig:$sysroot/usr/share/pkgconfig \
            build "$work/build-aarch64" -DMUSTER_PYTHON_PACKAGE=OFF -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
            -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc -DCMAKE_SYSROOT="$sysroot" -DCMAKE_CROSSCOMPILING_EMULATOR=qemu-aarch64
        install_build "$prefix" "$work/build-aarch64" aarch64-linux-gnu-gcc --sysroot="$sysroot"
        mapfile -t programs < <(find "$prefix/bin" "$prefix/libexec" -type f ! -name '*.so')
        emulate "${programs[@]}"
        ;;
    *)
        echo "unknown platform \"$1\": expected gcc, no-fma, clang or aarch64" >&2
        return 2
        ;;
    esac
}

# measure PLATFORM: prints a name and a digest on each line.
measure() {
    local bin=$work/$1/bin scenario digest mode
    for scenario in "$work/$1"/share/muster/scenarios/*.yaml; do
        scenario=$(basename "$scenario" .yaml)
        mode=() # the examples take their agents one at a time, which in processes would take hours
        ! compgen -G "$root/examples/*/scenarios/$scenario.yaml" >/dev/null || mode=(--in-process)
        digest=$("$bin/muster" run "$scenario" "${mode[@]}" --fast --ticks "$ticks" --join-timeout 600 --json | jq -er .digest)
        echo "$scenario $digest"
    done
    if [[ -d $root/worlds/g-bots ]]; then
        "$bin/muster" train --examples 5000 --cases 1 --out "$work/$1/short.weights" >/dev/null
        echo "training $(sha256sum <"$work/$1/short.weights" | cut -c -16)"
    else
        echo "skipped the training: worlds/g-bots is absent" >&2
    fi
    digest=$("$bin/functions")
    echo "functions $digest"
}

(($# > 0)) || set -- gcc no-fma clang aarch64
install_packages build portable
mkdir -p "$work"
MUSTER_RUN_DIR=$(mktemp -d)
export MUSTER_RUN_DIR
trap 'rm -rf "$MUSTER_RUN_DIR"' EXIT

status=0
for platform in "$@"; do
    (
        prepare "$platform"
        measure "$platform" >"$work/$platform.txt"
    )
    if [[ $platform == "$1" ]]; then
        echo "$platform, $ticks ticks:"
        xargs printf '  %-20s %s\n' <"$work/$1.txt"
    elif diff -U0 --label "$1" --label "$platform" "$work/$1.txt" "$work/$platform.txt"; then
        echo "$platform: the same"
    else
        status=1
    fi
done
exit "$status"
