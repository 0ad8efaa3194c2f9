#!/usr/bin/env bash
# tests/run.sh [--sanitize] [PYTEST ARGUMENTS]: installs what is missing, builds, and runs the unit and system tests.
# With pytest arguments, such as `-k snapshot`, it runs only the system tests that they pick.
set -euo pipefail
# shellcheck source=launch/setup.sh
source "$(dirname "$(readlink -f "$0")")/../launch/setup.sh"

folder=$root/build
options=("${test_options[@]}")
if [[ ${1:-} == --sanitize ]]; then
    shift
    install_packages build test sanitize
    folder=$root/build-sanitize
    options=("${sanitizer_options[@]}")
    # ASan holds freed memory back, to see a later use of it. With its default of 256 MiB, most time goes to fresh pages.
    export ASAN_OPTIONS=quarantine_size_mb=32:${ASAN_OPTIONS:-}
else
    install_packages build test browser
    install_node_modules
fi
build "$folder" "${options[@]}"

if (($# == 0)); then
    ctest --test-dir "$folder" -j "$(nproc)" --output-on-failure --no-tests=error | { grep -vE '^ +Start |  Passed ' || true; }
    awk '/^[0-9]+ passed, [0-9]+ failed$/ { passed += $1; failed += $3 } END { print passed " passed, " failed " failed" }' \
        "$folder/Testing/Temporary/LastTest.log"
fi

cd "$root"
export MUSTER_BUILD=$folder PYTHONDONTWRITEBYTECODE=1
workers=$(($(nproc) + 1)) # some tests wait for a timeout

if [[ $folder != "$root/build" ]]; then
    # Only this Python can load the sanitized extension. With Python's own allocator, which is faster, ASan does not
    # see the bounds of Python's objects.
    export PATH=$folder/tests/python/bin:$PATH
    pytest=(python3 -m pytest -n "$workers" -m "not unsanitized and not gymnasium")
    (($# == 0)) || PYTHONMALLOC=malloc exec "${pytest[@]}" "$@"
    "${pytest[@]}" --deselect tests/python --every-third-case
    PYTHONMALLOC=malloc exec "${pytest[@]}" tests/python
fi

# Debian's modules belong to Debian's interpreter, which need not be the first on the PATH.
python=python3
if /usr/bin/python3 -c 'import pytest, xdist, zmq, msgpack' 2>/dev/null; then
    python=/usr/bin/python3
    # The tests' own `python3` is that one too. A version manager's wrapper would add 0.1 s to every start.
    mkdir -p "$folder/test-bin"
    ln -sf "$python" "$folder/test-bin/python3"
    export PATH=$folder/test-bin:$PATH
fi
if (($# > 0)) || ! install_tools; then
    exec "$python" -m pytest -n "$workers" "$@"
fi
"$python" -m pytest -n "$workers" -m "not gymnasium and not notebook"

# Gymnasium and the notebook; and the Python agents and the data frames once more, with a current Python and current libraries.
shopt -s nullglob
exec build/tools/bin/python -m pytest -n "$workers" tests/python {worlds,examples}/*/tests/test_*_gym.py \
    tests/system/test_docs.py examples/models/tests/test_notebook.py -k "gymnasium or notebook or test_agent or test_tables"
