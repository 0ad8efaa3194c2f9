# A small run that uses every part of a scenario.
version: 1
world: goal-game
seed: 7
tick_rate: 10
ontologies: [gossip.yaml]
limits: {rounds: 3, outbox: 40, mailbox: 6, memory_bytes: 200}
radio: {loss: 0.2, jitter_ticks: 3, partitions: [{from: 1, until: 3, isolate: [blue, "role:spawn"]}]}
settings:
  map: yard.obj
  fatigue_per_s: 300
  starts: {blue: [40, 0, 40]}
  goals:
    flag: {type: carry, team: red, priority: 2, at: [0, 0, 0], to: [10, 0, 0]}
    red-roam-1: {type: roam, team: red}
    base: {type: spawn, team: red, at: [0, 0, 0], respawn_s: 0.1}
agents:
  red-soldier: &soldier {role: soldier, team: red, count: 2}
  red-spawn: {role: spawn, team: red}
  blue: {role: soldier, team: blue, command: [mine, -v], settings: {mood: bold}, deterministic: false}
events:
  - {tick: 1, kill: red-soldier-2}
  - {tick: 1, send: {to: all, performative: inform, subject: rumour, content: {text: run}}}
  - {tick: 3, set: {radio.loss: 0, settings.goals.flag.priority: 1}}
  - {tick: 3, restart: red-soldier-2, fresh: true}
