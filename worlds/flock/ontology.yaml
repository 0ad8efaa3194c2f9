# The flock's settings and messages; worlds/flock/README.md has the rules. Lengths are in metres. Angles are in degrees,
# and those of a message count from the walker's own bearing, with left positive.
version: 1
c_prefix: flock_

enums:
  rules: [crisp, fuzzy]

concepts:
  crisp-rules:
    fields:
      turn: {type: real, min: 0, max: 180, default: 45, doc: How far from its bearing a walker turns to avoid somebody.}
      dead_ahead: {type: real, min: 0, max: 180, default: 1, doc: A neighbour within this angle is on neither side.}

  fuzzy-rule:
    fields:
      distance: {type: name, lowercase: true, doc: One of the sets of distance.}
      angle: {type: name, lowercase: true, doc: One of the sets of angle.}
      danger: {type: real, min: 0, max: 1, doc: The neighbour with the most is the one to avoid.}
      turn: {type: real, min: 0, max: 180, doc: Away from that neighbour.}

  fuzzy-rules:
    doc: "A set is a membership function: straight lines through points [value, degree]."
    fields:
      distance: {type: map, of: {type: list, of: vec2, min: 1, max: 32}, min: 1, max: 16}
      angle: {type: map, of: {type: list, of: vec2, min: 1, max: 32}, min: 1, max: 16, doc: To either side.}
      view: {type: map, of: {type: real, min: 0, max: 1000}, min: 1, max: 16, doc: Distances by set of angle.}
      rules: {type: list, of: fuzzy-rule, min: 1, max: 256}
      turn_step: {type: real, min: 0.001, max: 90, default: 5, doc: A turn is rounded to a multiple of this.}

  settings:
    fields:
      area: {type: real, min: 0.01, max: 100000000, default: 100, doc: Of the square floor.}
      utilisation: {type: real, min: 0, max: 1, default: 0.15, doc: The share of the floor to cover with walkers.}
      spread: {type: real, min: 0, max: 360, default: 90, doc: The width of the fan from which bearings are drawn.}
      speed: {type: real, min: 0, max: 1000, default: 1, live: true, doc: "What a walker desires, in metres a second."}
      min_radius: {type: real, min: 0.01, max: 100, default: 0.2}
      max_radius: {type: real, min: 0.01, max: 100, default: 0.3}
      sight: {type: real, min: 0, max: 1000, default: 0.25, live: true, doc: From rim to rim.}
      vision: {type: real, min: 0, max: 360, default: 180, live: true, doc: "The whole angle, centred on the bearing."}
      max_neighbours: {type: int, min: 0, max: 32, default: 4, live: true, doc: The most that one percept lists.}
      warm_up_s: {type: real, min: 0, max: 1000000000, default: 10, doc: Speed and collisions count from then on.}
      stall_s: {type: real, min: 0, max: 1000000000, default: 2, live: true, doc: Standing for so long is stalling.}
      rules: {type: rules, default: crisp, live: true, doc: Those that the shipped walkers follow.}
      crisp: {type: crisp-rules, default: {}, live: true}
      fuzzy: {type: fuzzy-rules, optional: true, live: true}

  walker-settings:
    fields:
      rules: {type: rules, optional: true, live: true, doc: In place of the world's.}

  neighbour:
    fields:
      distance: {type: real, min: 0, doc: From rim to rim.}
      angle: {type: real, min: -180, max: 180, doc: To its centre.}

  outlook:
    doc: A walker's percept.
    performatives: [inform]
    routine: true
    fields:
      turn: {type: real, min: -180, max: 180, doc: Of the steering in force.}
      pace: {type: real, min: 0, max: 1, doc: Of the steering in force.}
      speed: {type: real, min: 0, doc: "How fast it really went in the last tick, in metres a second."}
      neighbours: {type: list, of: neighbour, max: 32, doc: "Those within its sight and vision, the nearest first."}
    example: {turn: 0, pace: 1, speed: 1, neighbours: [{distance: 0.3, angle: -20}]}

  steering:
    doc: How the sender walks from this tick on, until it steers again. Only a refusal is answered.
    performatives: [request]
    routine: true
    fields:
      turn: {type: real, min: -180, max: 180, default: 0, doc: From its bearing.}
      pace: {type: real, min: 0, max: 1, default: 1, doc: The share of its desired speed. 0 waits.}
    example: {turn: 45, pace: 1}
