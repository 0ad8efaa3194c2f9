#!/usr/bin/env bash
# tests/fuzz/run.sh [SECONDS [TARGET]...]: fuzzes each target under ASan and UBSan.
# Without SECONDS it makes a short pass with a fixed seed. An input that fails is kept in the build's findings/.
#
# The targets are the C files here and in each world's tests/fuzz/. A seeds.sh beside them puts their first inputs into
# $corpus/TARGET, and the files that an input may name into $files. $here is its own folder, $world that of its world,
# and $seeds the program of seeds.c.
set -euo pipefail
shopt -s nullglob
# shellcheck source=launch/setup.sh
source "$(dirname "$(readlink -f "$0")")/../../launch/setup.sh"
cd "$root"

declare -A short_runs=([frame]=4000 [scenario]=4000 [snapshot]=4000 [map]=10000 [study]=400) # the others get 1000
mapfile -t known < <(grep -l '^int LLVMFuzzerTestOneInput' tests/fuzz/*.c worlds/*/tests/fuzz/*.c | xargs basename -s .c)
seconds=${1:-}
targets=("${@:2}")
((${#targets[@]} > 0)) || targets=("${known[@]}")
for target in "${targets[@]}"; do
    if [[ ! $seconds =~ ^([1-9][0-9]*)?$ || " ${known[*]} " != *" $target "* ]]; then
        echo "usage: tests/fuzz/run.sh [SECONDS [TARGET]...], with targets among: ${known[*]}" >&2
        exit 2
    fi
done
for name in ball-game billiards flock g-bots goal-game; do
    [[ -d worlds/$name ]] || echo "skipped the seeds and targets of worlds/$name, which is absent"
done

# The short pass shares the build of `tests/run.sh --sanitize`. A long one also follows comparisons, which finds more but
# slows every program down, so it has a folder of its own.
folder=$root/build-sanitize
options=("${sanitizer_options[@]}")
if [[ -n $seconds ]]; then
    folder=$root/build-fuzz
    options+=(-DCMAKE_C_FLAGS=-fsanitize=fuzzer-no-link)
fi
install_packages build test sanitize
build_target=fuzzers build "$folder" "${options[@]}"
mkdir -p "$folder/findings"

corpus=$(mktemp -d)
trap 'rm -rf "$corpus"' EXIT
files=$folder/fuzz/files
rm -rf "$files"
mkdir "$files" "${known[@]/#/$corpus/}"
for scenario in worlds/*/scenarios/*.yaml; do
    cp "$scenario" "$corpus/scenario"
done
for here in tests/fuzz worlds/*/tests/fuzz; do
    # shellcheck source=/dev/null
    world=${here%/tests/fuzz} seeds=$folder/fuzz/seeds source "$here/seeds.sh"
done

for target in "${targets[@]}"; do
    length=(-seed=1 -runs="${short_runs[$target]:-1000}")
    [[ -z $seconds ]] || length=(-max_total_time="$seconds")
    log=$folder/$target.log
    if ! "$folder/fuzz/$target" "${length[@]}" -timeout=20 -artifact_prefix="$folder/findings/$target-" \
        "$corpus/$target" >"$log" 2>&1; then
        tail -n 60 "$log" >&2
        exit 1
    fi
    echo "$target: $(grep '^Done ' "$log")"
done
