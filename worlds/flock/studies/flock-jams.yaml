# How often does a crowd jam within ten minutes? See worlds/flock/README.md.
version: 1
title: How often a crowd of walkers jams
scenario: flock
seed: 1
ticks: 6000
in_process: true
set:
  agents.walker.per_process: all
  settings.area: 159 # for 200 walkers
  settings.utilisation: 0.25
  settings.stall_s: 60

replications: 30

factors:
  spread: {path: settings.spread, levels: [90, 135, 180]}
  rules: {path: settings.rules, levels: [crisp, fuzzy]}

# A run has jammed if, at its end, most walkers have stood still for a minute.
metrics: [stalled>0.5, stalled, effective_speed]
