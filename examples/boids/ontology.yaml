# The settings and the messages of boids. README.md has the rules.
version: 1
c_prefix: boids_

concepts:
  settings:
    fields:
      side: {type: real, min: 1, max: 1000000, default: 100, doc: Of the square torus.}
      sight: {type: real, min: 0, max: 1000000, default: 5, live: true}
      too_close: {type: real, min: 0, max: 1000000, default: 1, live: true, doc: A bird avoids those nearer than this.}
      cohesion: {type: real, min: 0, max: 1000, default: 0.03, live: true}
      separation: {type: real, min: 0, max: 1000, default: 0.015, live: true}
      alignment: {type: real, min: 0, max: 1000, default: 0.05, live: true}

  view:
    doc: A bird's percept. Both lists have an item for each other bird within its sight.
    performatives: [inform]
    routine: true
    fields:
      velocity: {type: vec2, doc: Its own.}
      offsets: {type: list, of: vec2, doc: From it to them.}
      velocities: {type: list, of: vec2}
    example: {velocity: [1, 0], offsets: [[2, 1]], velocities: [[0, 1]]}

  flight:
    doc: Moves the sender at once by this velocity, which the world shortens to 1. A bird can fly once in a tick.
    performatives: [request]
    routine: true
    fields:
      velocity: vec2
    example: {velocity: [0.6, 0.8]}
