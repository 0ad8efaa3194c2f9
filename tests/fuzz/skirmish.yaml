# A small run that uses every part of a scenario.
version: 1
world: testbed
seed: 7
tick_rate: 10
ontologies: [gossip.yaml]
limits: {rounds: 3, outbox: 40, mailbox: 6, memory_bytes: 200}
radio: {loss: 0.2, jitter_ticks: 3, partitions: [{from: 1, until: 3, isolate: [blue, "role:steward"]}]}
settings:
  map: gossip.yaml
  tasks:
    flag: {team: red, at: [10, 0]}
agents:
  red-runner: &runner {role: runner, team: red, count: 2}
  red-steward: {role: steward, team: red}
  blue: {role: runner, team: blue, command: [mine, -v], settings: {mood: bold}, deterministic: false}
events:
  - {tick: 1, kill: red-runner-2}
  - {tick: 1, send: {to: all, performative: inform, subject: rumour, content: {text: run}}}
  - {tick: 3, set: {radio.loss: 0, settings.speed: 1}}
  - {tick: 3, restart: red-runner-2, fresh: true}
