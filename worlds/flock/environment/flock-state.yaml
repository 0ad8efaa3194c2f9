# What the flock saves and measures.
version: 1
c_prefix: flock_

concepts:
  state:
    doc: Each list has an item for each walker, in the order of their names. Lists hash faster than records would.
    fields:
      places: {type: list, of: vec2}
      radii: {type: list, of: {type: real, min: 0.01, max: 100}}
      bearings: {type: list, of: {type: real, min: -180, max: 180}, doc: In degrees from the x axis.}
      turns: {type: list, of: {type: real, min: -180, max: 180}}
      paces: {type: list, of: {type: real, min: 0, max: 1}}
      speeds: {type: list, of: {type: real, min: 0, max: 1000}, doc: In the last tick.}
      blocked: {type: list, of: bool, doc: Whether its last step was cut short.}
      standing: {type: list, of: {type: int, min: 0, max: 1000000000000000}, doc: Ticks since it last moved.}
      down: {type: list, of: bool}
      measured_ticks: {type: int, min: 0, max: 1000000000000000, doc: Since the warm-up.}
      progress: {type: real, min: -1.0e+30, max: 1.0e+30, doc: "Along the bearings, by all, since the warm-up."}
      cut_short: {type: int, min: 0, max: 1000000000000000, doc: Steps since the warm-up.}
      overlaps: {type: int, min: 0, max: 1000000000000000, doc: "Pairs, summed over every tick."}

  metrics:
    fields:
      walkers: int
      covered: real
      effective_speed: real
      potential_collisions: real
      stalled: real
      overlaps: int

  details:
    doc: What the viewer and `muster status` tell of a walker.
    fields:
      radius: real
      bearing: real
      turn: real
      speed: real
