# What the world of billiards saves and reports.
version: 1
c_prefix: billiards_

concepts:
  body:
    doc: A ball as its last event left it.
    fields:
      at: vec3
      velocity: vec3
      since: {type: real, min: 0}
      potted: bool
      in_hand: bool

  tally:
    fields:
      cannons: &count {type: int, min: 0, max: 1.0e+15}
      pots: *count
      in_offs: *count
      misses: *count

  state:
    fields:
      phase: phase
      stroke: *count
      board: scoreboard
      tally: tally
      struck_tick: *count
      rolled_ticks: *count
      last_event_s: {type: real, min: 0}
      impacts: *count
      bodies: {type: list, of: body, min: 3, max: 3}
      contacts: {type: list, of: contact, max: 2000, doc: Of the last stroke.}
      extra_strikes: {type: int, min: 1, max: 100, optional: true, doc: "Made while the last stroke's balls rolled, if any."}
      adjustments: {type: list, of: adjustment, max: 133, optional: true}

  score:
    fields:
      white: real
      yellow: real

  metrics:
    fields:
      score: score
      current_break: real
      best_break: real
      strokes: int
      cannons: int
      pots: int
      in_offs: int
      misses: int
      winner: {type: name, optional: true}
      turn: {type: name, optional: true, doc: "Who has the table, until the game is over."}
      points: {type: score, doc: "The score with the break, which counts for whoever has the table."}

  ball-details:
    fields:
      speed: real
      potted: bool
      in_hand: bool

  contact-details:
    fields:
      what: string
      time_s: real
