# What the goal game adds to the `muster` command.
version: 1
default_scenario: goal-game

examples:
  run: muster run goal-game --fast --ticks 9000 --seed 1 --json
  check: muster check goal-game --set agents.red-soldier.count=50
  status: muster status --name goal-game
  inspect: muster inspect red-soldier-1
  logs: muster logs red-soldier-1 --lines 20
  kill: muster kill red-soldier-1
  restart: muster restart red-soldier-1 --fresh
  add: muster add recruit --role soldier --team red
  send: >-
    muster send --to red-soldier-1 --performative request --subject ping --content '{"text": "hi"}'
  debug: muster debug red-soldier-1 -- gdb --args
  ontology: muster ontology bid
  map: muster map fort.obj --from -48,0,0 --to 48,0,0
  study: muster study goal-game --out results
