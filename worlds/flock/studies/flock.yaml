# The experiment of Schaefer and Wolfe: what slows a crowd? See worlds/flock/README.md.
version: 1
title: How fast a crowd of walkers moves
scenario: flock
seed: 1
ticks: 1000
in_process: true
set: {agents.walker.per_process: all}

design: central-composite
centre_runs: 4
replications: 5

# The centre has 200 walkers. The axial points lie twice as far from it as the ends of these ranges.
factors:
  area: {path: settings.area, range: [119, 199]}
  utilisation: {path: settings.utilisation, range: [0.175, 0.325]}
  spread: {path: settings.spread, range: [45, 135]}
  speed: {path: settings.speed, range: [0.75, 1.25]}
  rules: {path: settings.rules, levels: [crisp, fuzzy]}

metrics: [effective_speed, potential_collisions, stalled]

# The paper expected its measures to be quadratic in speed and spread, and inversely proportional to utilisation. It
# prints no equation, so there are two readings. The usual quadratic surface is there for comparison.
models:
  paper-sum: [speed, spread, speed*spread, speed^2, spread^2, 1/utilisation]
  paper-ratio:
    - 1/utilisation
    - speed/utilisation
    - spread/utilisation
    - speed*spread/utilisation
    - speed^2/utilisation
    - spread^2/utilisation
  quadratic: quadratic
