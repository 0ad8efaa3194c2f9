# What the ball game saves and measures.
version: 1
c_prefix: ball_game_

concepts:
  player:
    fields:
      at: vec2
      velocity: vec2
      home: {type: vec2, doc: Its place at the kick-off. It keeps to that lane when it runs without the ball.}
      action: action
      wait: {type: int, min: 0, max: 1000000000, doc: Ticks until its next choice.}
      busy: {type: int, min: 0, max: 1000000000, doc: Ticks until it can act again.}
      fallen: bool
      absent: {type: bool, doc: Its agent is down.}
      levels: {type: list, of: {type: real, min: -1, max: 1}, doc: Its emotions in the order of its team's rules.}

  ball:
    fields:
      at: vec2
      velocity: {type: vec2, doc: While it is free.}
      carrier: {type: int, min: -1, max: 400, doc: "The player who has it or is being thrown it; -1 while it is free."}
      thrower: {type: int, min: -1, max: 400, doc: -1 unless it is in the air.}
      thrown_from: vec2

  tally:
    fields:
      goals: {type: int, min: 0, max: 1000000000000000}
      throws: {type: int, min: 0, max: 1000000000000000}
      catches: {type: int, min: 0, max: 1000000000000000}
      tackles: {type: int, min: 0, max: 1000000000000000}
      tackles_won: {type: int, min: 0, max: 1000000000000000}
      unmatched: {type: int, min: 0, max: 1000000000000000}
      held_ticks: {type: int, min: 0, max: 1000000000000000}
      felt: {type: list, of: {type: real, min: -1.0e+15, max: 1.0e+15}, doc: Each emotion's mean summed over play.}

  state:
    fields:
      period: period
      period_ticks: {type: int, min: 0, max: 1000000000000000}
      played_ticks: {type: int, min: 0, max: 1000000000000000}
      ruling: {type: ruling, optional: true, doc: One that takes effect in the next step.}
      referee_absent: bool
      conceded: {type: side, optional: true, doc: The team that has the ball at the next kick-off.}
      ball: ball
      players: {type: list, of: player, doc: In the order of their names.}
      teams: {type: list, of: tally, min: 2, max: 2, doc: Red and blue.}
      fired: {type: list, of: {type: int, min: 0, max: 1000000000000000}, doc: For red's rules and then blue's.}

  team-metrics:
    fields:
      goals: int
      lead: int
      throws: int
      catches: int
      tackles: int
      tackles_won: int
      possession: real
      unmatched: int
      emotions: {type: map, of: real}
      mean_emotions: {type: map, of: real}

  metrics:
    fields:
      period: period
      played_s: real
      winner: {type: name, optional: true}
      goals: int
      throws: int
      tackles: int
      teams: {type: map, of: team-metrics}
      rules: {type: map, of: int}

  details:
    doc: What the viewer and `muster status` tell of a player.
    fields:
      mode: play-mode
      action: action
