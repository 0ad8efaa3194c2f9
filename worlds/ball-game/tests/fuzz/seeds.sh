# shellcheck shell=bash disable=SC2154
# The seeds that this world gives to tests/fuzz/run.sh.
cp "$world/rules/paper.yaml" "$corpus/rules"
sed -n '/^contagion:/,$p' "$world/rules/contagion.yaml" | cat "$world/rules/paper.yaml" - >"$corpus/rules/contagion"
cp "$world/leagues/ball-game.yaml" "$corpus/league"
