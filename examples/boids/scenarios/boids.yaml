# Birds that gather into flocks. See examples/boids/README.md.
version: 1
world: boids
settings: {side: 100, sight: 5}
agents:
  bird: {role: bird, count: 200, per_process: all}
