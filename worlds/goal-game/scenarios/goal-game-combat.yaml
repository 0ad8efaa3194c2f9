# The goal game with weapons: soldiers attack the enemies that they see, and each team has a medic.
# See worlds/goal-game/README.md.
version: 1
world: goal-game
seed: 1
tick_rate: 30

settings:
  map: ../maps/fort.obj
  scenery: ../maps/fort-scenery.obj
  fatigue_per_s: 0.2
  fatigue_per_m: 0.02
  max_neighbours: 13
  combat: {enabled: true, range: 12, damage_per_s: 15}
  care: {heal_below: 0.6}
  goals:
    flag: {type: carry, team: red, priority: 2, at: [36, 4, 18], to: [-36, 4, -18]}
    chest: {type: carry, team: blue, priority: 2, at: [-30, 0, 24], to: [30, 0, -24]}
    red-roam-1: {type: roam, team: red}
    red-roam-2: {type: roam, team: red}
    red-roam-3: {type: roam, team: red}
    blue-roam-1: {type: roam, team: blue}
    blue-roam-2: {type: roam, team: blue}
    blue-roam-3: {type: roam, team: blue}
    red-heal: {type: heal, team: red, priority: 1}
    red-revive: {type: revive, team: red, priority: 2}
    blue-heal: {type: heal, team: blue, priority: 1}
    blue-revive: {type: revive, team: blue, priority: 2}
    red-base: {type: spawn, team: red, at: [-48, 0, 0], respawn_s: 30}
    blue-base: {type: spawn, team: blue, at: [48, 0, 0], respawn_s: 30}

agents:
  red-soldier: {role: soldier, team: red, count: 6}
  red-medic: {role: medic, team: red}
  red-spawn: {role: spawn, team: red}
  blue-soldier: {role: soldier, team: blue, count: 6}
  blue-medic: {role: medic, team: blue}
  blue-spawn: {role: spawn, team: blue}
