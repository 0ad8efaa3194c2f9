# shellcheck shell=bash disable=SC2154
# The platform's own seeds. run.sh says what a file of this name is given.
cp "$here"/*.yaml "$files"
cp "$here/skirmish.yaml" tests/testbed/scenarios/*.yaml "$corpus/scenario"
"$seeds" busy skirmish.yaml "$corpus" \
    '{performative: subscribe, receiver: environment, subject: subscription, content: {topic: sight}},
     {performative: request, receiver: environment, subject: claim, content: {task: flag}, conversation: c},
     {performative: request, receiver: environment, subject: outside-call, content: {key: k, waits: false}},
     {performative: request, receiver: environment, subject: move, content: {by: [1, 0]}}'
for ontology in "$here/gossip.yaml" broker/core/scenario.yaml; do
    printf '{version: 1, world: testbed, agents: {}}\n#second file\n' | cat - "$ontology" >"$corpus/scenario/with-${ontology##*/}"
done

cp "$here/league.yaml" "$corpus/league"

printf 'v 0 0 0\nv 4 0 0\nv 4 0 4\nv 0 1 4\nf 1 4 3 2\n' >"$corpus/map/quad"
printf 'type octile\nheight 2\nwidth 4\nmap\n..@.\n..@.\n' >"$corpus/map/grid"
printf '\n#second file\nversion 1\n0\tgrid\t4\t2\t0\t0\t1\t1\t1.41421356\n' | cat "$corpus/map/grid" - >"$corpus/map/queries"
printf 'type octile\nheight 2\nwidth 3\nmap\n.WW\n.W@\n\n#second file\n0 lake 7 5 3 0 6 1 3.4\n' >"$corpus/map/scaled-lake"
