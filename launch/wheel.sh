#!/usr/bin/env bash
# launch/wheel.sh [PIP OPTION]...: builds the wheel in build-wheel/, with the libraries that it needs and their
# licences, and prints its path.
set -euo pipefail
shopt -s inherit_errexit
# shellcheck source=launch/setup.sh
source "$(dirname "$(readlink -f "$0")")/setup.sh"

work=$root/build-wheel
steps=$work/steps

# add_licence FOLDER PLACE FILE: adds the terms of the package that has FILE somewhere below a folder called PLACE, and
# says where its source is.
add_licence() {
    local package
    package=$(dpkg-query --search "*/$2*/$3" | awk -F '[:,] ' '!/^diversion/ && !found { print $1; found = 1 }')
    install -D -m 644 "/usr/share/doc/${package%:*}/copyright" "$1/${package%:*}/copyright"
    dpkg-query --show -f "$3\t\${Package}\t\${source:Package}=\${source:Version}\n" "$package" >>"$1/bundled.txt"
}

# add_licences FOLDER: of an unpacked wheel.
add_licences() {
    local licences library
    licences=$(echo "$1"/muster-*.dist-info)/licenses
    cat >"$licences/bundled.txt" <<END
These files come from $(sed -n 's/^PRETTY_NAME="\(.*\)"/\1/p' /etc/os-release). Each line has a file, its package, whose
terms are in PACKAGE/copyright, and the argument with which "apt-get source" fetches its source.

END
    add_licence "$licences" javascript three.min.js
    for library in "$1"/muster.libs/*; do
        library=$(basename "$library" | sed -E 's/-[0-9a-f]{8}\././') # auditwheel adds a hash
        add_licence "$licences" "$(gcc -print-multiarch)" "$library"
    done
    cp -rL /usr/share/common-licenses "$licences" # to which those terms refer
}

install_packages build
if ! install_conda wheel "$work/tools"; then
    echo "The wheel needs micromamba, to install scikit-build-core and auditwheel from conda-forge." >&2
    exit 1
fi
python=$work/tools/bin/python
export CC=${CC:-cc} # as in build/, so that ccache can share objects; Python would choose "gcc"
rm -rf "$steps" "$work"/muster-*.whl
mkdir -p "$steps/patchelf"
ln -s "$work/tools/bin/patchelf" "$steps/patchelf" # the rest of that folder would hide the system's programs
{
    "$python" -m pip wheel --quiet --no-build-isolation --no-deps --no-index --wheel-dir "$steps/plain" \
        --config-settings build-dir="$work" "$@" "$root"
    PATH=$steps/patchelf:$PATH "$python" -m auditwheel repair -z 0 --wheel-dir "$steps/repaired" "$steps"/plain/*.whl \
        &>"$work/repair.log" || { cat "$work/repair.log" && false; }
    "$python" -m wheel unpack --dest "$steps/unpacked" "$steps"/repaired/*.whl >/dev/null
    # The loader finds these through the library that needs them. The linker, for a user's project in C, does not.
    # shellcheck disable=SC2016 # the loader expands it
    "$steps/patchelf/patchelf" --force-rpath --set-rpath '$ORIGIN' "$steps"/unpacked/*/muster.libs/*
    add_licences "$steps"/unpacked/*
    "$python" -m wheel pack --dest-dir "$work" "$steps"/unpacked/* >/dev/null
} >&2
rm -rf "$steps"
ls "$work"/muster-*.whl
