# shellcheck shell=bash disable=SC2154
# The seeds that this world gives to tests/fuzz/run.sh.
maps=("$world"/maps/*.obj "$world/tests/environment/islands.map")
cp "${maps[@]}" "$corpus/map"
cp "${maps[@]}" "$here/skirmish.yaml" "$files" # in place of the platform's, so frames are played here
cp "$here/skirmish.yaml" "$corpus/scenario/goal-game-skirmish"
sed 's/yard.obj/islands.map/' "$here/skirmish.yaml" >"$corpus/scenario/grid"
"$seeds" busy skirmish.yaml "$corpus" \
    '{performative: subscribe, receiver: environment, subject: subscription, content: {topic: neighbourhood}},
     {performative: request, receiver: environment, subject: claim, content: {goal: flag}, conversation: c},
     {performative: request, receiver: environment, subject: move, content: {route: [1, 2]}}'
