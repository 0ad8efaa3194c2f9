# A larger and richer pasture. See examples/wolves-and-sheep/README.md.
version: 1
world: wolves-and-sheep
settings: {side: 100, regrowth: 10, sheep_breeding: 0.4, wolf_breeding: 0.2}
agents:
  sheep: {role: sheep, count: 1000, per_process: all}
  wolf: {role: wolf, count: 500, per_process: all}
