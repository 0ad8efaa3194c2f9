# Round numbers: a tick's stride is 1 m, nobody tires, and waypoint 5 * row + column lies at [10 * column, 0, 10 * row].
version: 1
world: goal-game
tick_rate: 10

settings:
  map: ../../maps/yard.obj
  speed: 10
  fatigue_per_s: 0
  fatigue_per_m: 0
  spawn_radius: 0
  goals:
    flag: {type: carry, team: red, priority: 2, at: [20, 0, 0], to: [40, 0, 0]} # from waypoint 2 to 4
    patrol: {type: roam, team: red, at: [0, 0, 20]} # 10
    watch: {type: roam, team: blue, at: [40, 0, 20]} # 14
    red-base: {type: spawn, team: red, at: [0, 0, 0], respawn_s: 2} # 0
    blue-base: {type: spawn, team: blue, at: [40, 0, 40], respawn_s: 3} # 24

agents:
  red: {role: soldier, team: red, count: 3}
  red-spawn: {role: spawn, team: red}
  blue: {role: soldier, team: blue, count: 1}
  blue-spawn: {role: spawn, team: blue}
