# Two teams whose emotions sway their choices bring a ball into each other's zone. See worlds/ball-game/README.md.
version: 1
world: ball-game
seed: 1

settings:
  team_size: 6
  duration_s: 180
  bands: {near: 2.5, mid_near: 8, middle: 12, mid_far: 16, far: 24}
  tackle: {closest: 0.8, farthest: 0.4}
  throw: {closest: 0.85, farthest: 0.5}
  pickup: {closest: 0.8, farthest: 0.3}
  rules: !include ../rules/paper.yaml

agents:
  red: {role: player, team: red, fill: true}
  blue: {role: player, team: blue, fill: true}
  referee: {role: referee}
