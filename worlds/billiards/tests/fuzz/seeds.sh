# shellcheck shell=bash disable=SC2154
# The seeds that this world gives to tests/fuzz/run.sh.
# They are snapshots from before a stroke, from while the balls roll, and from after privileges have been used.
sed 's/^  rules: paper$/  privileges: {white: {cue_moving: true, move_table: "!hit_red"}}/' \
    "$world/scenarios/billiards.yaml" >"$files/billiards.yaml"
"$seeds" moves billiards.yaml "$corpus" \
    referee '[{performative: inform, receiver: environment, subject: verdict, content: {stroke: 0}}]' \
    white '[{performative: request, receiver: environment, subject: stroke, content: {angle_deg: 3, speed: 6}}]' \
    white '[{performative: request, receiver: environment, subject: stroke, content: {angle_deg: 9, speed: 2}},
            {performative: request, receiver: environment, subject: adjustment, content: {part: table.length, to: [4]}}]'
