# Each team's steward auctions the team's tasks, and the nearest free runner runs to each.
version: 1
world: testbed
seed: 1

settings:
  tasks:
    red-far: {team: red, at: [40, 30]}
    red-near: {team: red, at: [5, -5]}
    blue-far: {team: blue, at: [-40, -30]}
    blue-near: {team: blue, at: [-5, 5]}

agents:
  red-runner: {role: runner, team: red, count: 2}
  red-steward: {role: steward, team: red}
  blue-runner: {role: runner, team: blue, count: 2}
  blue-steward: {role: steward, team: blue}
