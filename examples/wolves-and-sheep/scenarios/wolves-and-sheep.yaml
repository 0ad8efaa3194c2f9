# Wolves, sheep and grass. See examples/wolves-and-sheep/README.md.
version: 1
world: wolves-and-sheep
settings: {side: 25, regrowth: 20, sheep_breeding: 0.2, wolf_breeding: 0.1}
agents:
  sheep: {role: sheep, count: 60, per_process: all}
  wolf: {role: wolf, count: 40, per_process: all}
