# Two teams carry two payloads to and fro across a fort, and roam it in between. See worlds/goal-game/README.md.
version: 1
world: goal-game
seed: 1
tick_rate: 30

settings:
  map: ../maps/fort.obj
  scenery: ../maps/fort-scenery.obj
  goals:
    flag: {type: carry, team: red, priority: 2, at: [36, 4, 18], to: [-36, 4, -18]}
    chest: {type: carry, team: blue, priority: 2, at: [-30, 0, 24], to: [30, 0, -24]}
    red-roam-1: {type: roam, team: red}
    red-roam-2: {type: roam, team: red}
    red-roam-3: {type: roam, team: red}
    blue-roam-1: {type: roam, team: blue}
    blue-roam-2: {type: roam, team: blue}
    blue-roam-3: {type: roam, team: blue}
    red-base: {type: spawn, team: red, at: [-48, 0, 0], respawn_s: 10}
    blue-base: {type: spawn, team: blue, at: [48, 0, 0], respawn_s: 15}

agents:
  red-soldier: {role: soldier, team: red, count: 6}
  red-spawn: {role: spawn, team: red}
  blue-soldier: {role: soldier, team: blue, count: 6}
  blue-spawn: {role: spawn, team: blue}
