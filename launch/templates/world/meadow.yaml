# The world's concepts. The build makes C structs of them, and the broker checks messages and settings against them.
version: 1

concepts:
  meadow-settings:
    fields:
      radius: {type: real, min: 1, max: 1000, default: 10, doc: A berry grows this far from the middle.}
      speed: {type: real, min: 0, max: 1000, default: 4, live: true, doc: The most that anybody walks in a second.}

  scent:
    doc: The percept.
    performatives: [inform]
    routine: true
    fields:
      berry: {type: vec2, doc: "Where it lies, as seen from the agent."}

  walk:
    doc: The intention. It lasts for one tick.
    performatives: [request]
    routine: true
    fields:
      by: {type: vec2, doc: The world shortens it to what the speed allows.}

  body:
    fields:
      at: vec2
      stride: {type: vec2, doc: What it has asked to walk in the coming step.}

  meadow-state:
    fields:
      berry: vec2
      eaten: {type: int, min: 0, max: 1.0e+15}
      bodies: {type: list, of: body, doc: One for each agent.}

  meadow-metrics:
    fields:
      eaten: int
