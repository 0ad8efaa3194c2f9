# What the world of G-Bots saves and reports.
version: 1
c_prefix: gbots_

concepts:
  motion:
    fields:
      at: vec2
      velocity: vec2
      angle: &angle {type: real, min: -4, max: 4}
      spin: {type: real, min: -1.0e+9, max: 1.0e+9}

  tally:
    fields:
      throws: &count {type: int, min: 0, max: 1.0e+15}
      hits: *count
      hits_taken: *count
      launches: *count
      crossings: *count
      ejections: *count

  bot-state:
    fields:
      steering: steering
      reaching: {type: bool, doc: Whether pick_up has been down since the last step.}
      awaited: {type: bool, default: false, doc: Play waits for its person's first steering.}
      aim: *angle
      launch_charge: {type: real, min: 0, max: 1}
      throw_charge: {type: real, min: 0, max: 1}
      planet: {type: int, min: 0, max: 15, optional: true, doc: The last that it touched.}
      tally: tally

  rock-state:
    fields:
      status: rock-status
      bot: {type: int, min: 0, max: 31, doc: The last to hold it.}
      leaving: {type: bool, doc: "It has not yet come clear of that bot, and passes through it."}

  state:
    fields:
      ticks_played: *count
      referee_down: bool
      result: {type: result, optional: true}
      bots: {type: list, of: bot-state}
      rocks: {type: list, of: rock-state}
      motions: {type: list, of: motion, doc: "Of the bots, then of the rocks."}

  metrics:
    fields:
      winner: {type: name, optional: true}
      draw: bool
      throws: int
      hits: int
      launches: int
      crossings: int
      ejections: int
      bots: {type: map, of: tally}
      lives: {type: map, of: int, doc: The hits that each bot can still take.}

  bot-details:
    fields:
      speed: real
      grounded: bool
      holding: bool
      aim_deg: real
      launch_charge: real
      throw_charge: real
      hits_taken: int

  rock-details:
    fields:
      speed: real
      spin: real
      status: rock-status
