#!/usr/bin/env bash
# tests/fuzz/run.sh [SECONDS [TARGET]...]: fuzzes each target under ASan and UBSan.
# Without SECONDS it makes a short pass with a fixed seed. An input that fails is kept in build-fuzz/findings/.
set -euo pipefail
# shellcheck source=launch/setup.sh
source "$(dirname "$(readlink -f "$0")")/../../launch/setup.sh"
cd "$root"

declare -A short_runs=([frame]=10000 [scenario]=4000 [snapshot]=4000 [map]=10000 [rules]=1000 [trace]=1000 [weights]=1000)
seconds=${1:-}
targets=("${@:2}")
((${#targets[@]} > 0)) || targets=(frame scenario snapshot map rules trace weights)
for target in "${targets[@]}"; do
    if [[ ! $seconds =~ ^([1-9][0-9]*)?$ || -z ${short_runs[$target]:-} ]]; then
        echo "usage: tests/fuzz/run.sh [SECONDS [frame|scenario|snapshot|map|rules|trace|weights]...]" >&2
        exit 2
    fi
done

# Coverage counters slow every program down, so they get a folder of their own, which builds only the targets.
folder=${MUSTER_FUZZ_BUILD:-$root/build-fuzz}
install_packages build test sanitize
mkdir -p "$folder/findings"
if ! { cmake -S . -B "$folder" -G Ninja -DMUSTER_TESTS=ON "${sanitizer_options[@]}" \
    -DCMAKE_C_FLAGS=-fsanitize=fuzzer-no-link &&
    cmake --build "$folder" -j "$(nproc)" --target fuzzers; } >"$folder/build.log" 2>&1; then
    tail -n 60 "$folder/build.log" >&2
    exit 1
fi

corpus=$(mktemp -d)
trap 'rm -rf "$corpus"' EXIT
mkdir "$corpus"/{frame,rules,scenario,snapshot,map,trace,weights}
"$folder/tests/fuzz/fuzz_seeds" "$corpus"/{frame,snapshot,trace}
grid=worlds/goal-game/tests/environment/islands.map
cp worlds/goal-game/maps/*.obj "$grid" "$corpus/map"
cp worlds/g-bots/networks/*.weights "$corpus/weights"
{ cat "$grid" && printf '\n#second file\nversion 1\n0\tislands.map\t12\t4\t0\t0\t1\t1\t1.41421356\n'; } >"$corpus/map/queries"
cp worlds/ball-game/rules/paper.yaml "$corpus/rules"
sed -n '/^contagion:/,$p' worlds/ball-game/rules/contagion.yaml | cat worlds/ball-game/rules/paper.yaml - >"$corpus/rules/contagion"
cp launch/scenarios/*.yaml tests/fuzz/skirmish.yaml "$corpus/scenario"
sed 's/yard.obj/islands.map/' tests/fuzz/skirmish.yaml >"$corpus/scenario/grid"
for ontology in tests/fuzz/gossip.yaml broker/core/scenario.yaml; do
    {
        echo '{version: 1, world: goal-game, settings: {map: islands.map}, agents: {}}'
        echo '#second file'
        cat "$ontology"
    } >"$corpus/scenario/with-${ontology##*/}"
done

for target in "${targets[@]}"; do
    length=(-seed=1 -runs="${short_runs[$target]}")
    [[ -z $seconds ]] || length=(-max_total_time="$seconds")
    log=$folder/$target.log
    if ! "$folder/tests/fuzz/fuzz_$target" "${length[@]}" -timeout=20 -artifact_prefix="$folder/findings/$target-" \
        "$corpus/$target" >"$log" 2>&1; then
        tail -n 60 "$log" >&2
        exit 1
    fi
    echo "$target: $(grep '^Done ' "$log")"
done
