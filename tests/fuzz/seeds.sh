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
cat "$here/league.yaml" - >"$corpus/league/played" <<'END'
#second file
"ticks":9,"digest":"ab","first":{"won":true,"score":2,"cpu_s":0.5},"second":{"score":1,"warning":"<script>"}}
"first":{"forfeit":"it crashed"},"second":{"won":true},"sources":[{"file":"$ORIGIN/a.py","digest":""}]}
"ticks":9,"digest":"cd","first":{},"second":{}}
"error":"it failed","first":{},"second":{}}
END

for design in '' 'design: central-composite' $'design: latin-hypercube\nsamples: 6'; do
    steps=$([[ $design ]] || echo ', steps: 3')
    cat >"$corpus/study/seed${#design}" <<END
version: 1
title: <script>
scenario: skirmish.yaml
ticks: 5
replications: 2
set: {radio.loss: 0.1}
$design
factors:
  size: {path: [a.b, c], range: [11, 19], integer: true$steps}
  kind: {levels: [one, {label: two, set: {d.0: 2}}]}
metrics: [speed, team.wins, winner]
models: {own: [size, 1/size]}
#second file
"ticks":5,"digest":"ab","metrics":{"speed":1.5,"team":{"wins":2},"winner":"red"}}
"ticks":5,"digest":"cd","metrics":{"speed":-4e3,"team":{"wins":true}},"calls":2,"ill_typed":"a ping"}
"ticks":4,"digest":"ef","metrics":{"speed":7}}
"ticks":5,"digest":"01","metrics":{"speed":0,"team":{"wins":1}}}
"error":"it failed"}
#second file
run,point,replication,kind,size,seed,status
1,1,1,one,11,5,ok
2,2,1,"one",15,5,ok
END
done

key='rq:rM>}U?@Lns47E1%kR.o@n%FcmmsL/@{H8]yf7'
printf '# A key\nmetadata\n    version = "1"\n    agents = "red-*, blue"\ncurve\n    public-key = "%s"\n' "$key" >"$corpus/key/public"
printf '\tsecret-key = "%s"\r\n' "$key" | cat "$corpus/key/public" - >"$corpus/key/secret"

printf 'GET /api/ticks?count=3&name=a%%20b HTTP/1.1\r\nHost: localhost:80\r\nX-Muster-Token: T0KEN\r\n\r\n' >"$corpus/request/get"
printf 'POST /api/set HTTP/1.1\r\nHost: [::1]\r\nOrigin: http://[::1]\r\nX-Muster-Token: T0KEN\r\nContent-Length: 19\r\n\r\n%s' \
    '{"a":[1,2.5,"\n"]} ' >"$corpus/request/post"
printf 'GET /a%%20b/index.html HTTP/1.1\r\nHost: hub.test\r\nOrigin: https://hub.test\r\n\r\n\n#second file\n%s' \
    'https://hub.test:443/a%20b/' >"$corpus/request/proxied"

printf 'v 0 0 0\nv 4 0 0\nv 4 0 4\nv 0 1 4\nf 1 4 3 2\n' >"$corpus/map/quad"
printf 'type octile\nheight 2\nwidth 4\nmap\n..@.\n..@.\n' >"$corpus/map/grid"
printf '\n#second file\nversion 1\n0\tgrid\t4\t2\t0\t0\t1\t1\t1.41421356\n' | cat "$corpus/map/grid" - >"$corpus/map/queries"
printf 'type octile\nheight 2\nwidth 3\nmap\n.WW\n.W@\n\n#second file\n0 lake 7 5 3 0 6 1 3.4\n' >"$corpus/map/scaled-lake"
