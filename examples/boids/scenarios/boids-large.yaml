# More birds, which see three times as far. See examples/boids/README.md.
version: 1
world: boids
settings: {side: 150, sight: 15}
agents:
  bird: {role: bird, count: 400, per_process: all}
