# Steady numbers of both kinds, with many births. See examples/wolves-and-sheep/README.md.
version: 1
world: wolves-and-sheep
settings: {side: 60, regrowth: 5, wolf_gain: 4, sheep_breeding: 0.5, wolf_breeding: 0.2}
agents:
  sheep: {role: sheep, count: 1700, per_process: all}
  wolf: {role: wolf, count: 800, per_process: all}
