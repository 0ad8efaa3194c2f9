# What the world saves and measures.
version: 1
c_prefix: boids_

concepts:
  state:
    doc: Both lists have an item for each agent.
    fields:
      sky: saved-plane
      velocities: {type: list, of: vec2}
      has_flown: {type: list, of: bool, doc: In this tick.}

  metrics:
    fields:
      neighbours: {type: real, doc: "How many a bird sees, on average."}
      alignment: {type: real, doc: "The length of the mean velocity: 1 if all fly the same way."}
