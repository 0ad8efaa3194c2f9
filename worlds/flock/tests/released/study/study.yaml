# Muster 0.1.0 made results/ from this file. The factors are not in the order of their names, which mattered then.
version: 1
scenario: flock
ticks: 10
set: {settings.warm_up_s: 0, settings.area: 3, agents.walker.per_process: all}
design: latin-hypercube
samples: 4
factors:
  utilisation: {path: settings.utilisation, range: [0.1, 0.4]}
  rules:
    path: settings.rules
    levels: [{label: NA, value: crisp}, {label: 'fuzzy, "soft"', value: fuzzy}]
  spread: {path: settings.spread, range: [90, 270]}
metrics: [effective_speed]
