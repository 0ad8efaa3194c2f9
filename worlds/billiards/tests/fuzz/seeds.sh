# shellcheck shell=bash disable=SC2154
# The seeds that this world gives to tests/fuzz/run.sh.
# They are snapshots from before a stroke, and from while the balls roll.
cp "$world/scenarios/billiards.yaml" "$files"
"$seeds" moves billiards.yaml "$corpus" \
    referee '[{performative: inform, receiver: environment, subject: verdict, content: {stroke: 0}}]' \
    white '[{performative: request, receiver: environment, subject: stroke, content: {angle_deg: 3, speed: 6}}]'
