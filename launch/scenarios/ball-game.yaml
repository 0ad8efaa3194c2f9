# Two teams whose emotions sway their choices bring a ball into each other's zone. See docs/worlds/ball-game.md.
version: 1
world: ball-game
seed: 1

settings:
  team_size: 6
  duration_s: 180
  bands: {near: 2.5, mid_near: 10, middle: 16, mid_far: 22, far: 32}
  rules: !include ../rules/paper.yaml

agents:
  red: {role: player, team: red, fill: true}
  blue: {role: player, team: blue, fill: true}
  referee: {role: referee}
