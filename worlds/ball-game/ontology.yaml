# What the ball game shares with its players and its referee. See worlds/ball-game/README.md. Lengths are in metres.
version: 1

enums:
  side: [red, blue]
  emotional-sides: [both, red, blue, neither]
  play-mode: [defending, attacking, carrying, free, fallen]
  action: [nothing, get_up, tackle, chase, retreat, run, support, throw, get_ball, go_to_ball]
  link-kind: [u, d, "off"]
  incident-kind: [throw_succeeded, throw_failed, tackle_succeeded, tackle_failed, goal, pickup_succeeded,
                  pickup_failed, escaped, brought_down]
  relation: [teammate, opponent]
  extreme: [high, low]
  period: [stopped, playing, scored, over]
  ruling: [kick_off, goal, full_time]

concepts:
  emotion:
    fields:
      upper: {type: real, min: -1, max: 1, default: 0.3}
      lower: {type: real, min: -1, max: 1, default: -0.3}
      decay: {type: real, min: 0, max: 1000, default: 0, doc: "In t seconds the level shrinks by exp(-decay t)."}

  reactive-rule:
    fields:
      mode: play-mode
      when: {type: string, max: 1000, default: "1", doc: An expression over the outlook's distances and the bands.}
      action: action
      strength: {type: real, min: 0, max: 1000000, default: 1, doc: 0 takes the rule out of play.}
      links: {type: map, of: link-kind, max: 64, default: {}, doc: By emotion.}
      fallback: {type: bool, default: false, doc: It counts only where no ordinary rule matches.}

  emotion-rule:
    doc: What an incident adds to each emotion of the player concerned, and of the others.
    fields:
      event: incident-kind
      own: {type: map, of: {type: real, min: -2, max: 2}, max: 64, default: {}}
      teammates: {type: map, of: {type: real, min: -2, max: 2}, max: 64, default: {}}
      opponents: {type: map, of: {type: real, min: -2, max: 2}, max: 64, default: {}}

  contagion-rule:
    fields:
      source: relation
      emotion: {type: name, doc: The one that is shown.}
      range: {type: string, max: 1000, doc: "A band, a number, or an expression of them."}
      weight: {type: real, min: -2, max: 2, doc: Added when it is shown high and subtracted when it is shown low.}
      moves: {type: name, optional: true, doc: The onlooker's emotion. Absent means the same one.}

  rules:
    doc: A rules file.
    fields:
      version: {type: int, min: 1, max: 1}
      emotions: {type: map, of: emotion, max: 64, default: {}}
      link_factor: {type: real, min: 1, max: 1000, default: 2}
      definitions: {type: map, of: {type: string, max: 1000}, max: 200, default: {}, doc: Names for conditions to use.}
      reactive: {type: map, of: reactive-rule, max: 500}
      emotion_rules: {type: map, of: emotion-rule, max: 500, default: {}}
      contagion: {type: map, of: contagion-rule, max: 200, default: {}}

  team-rules:
    fields:
      red: {type: rules, optional: true}
      blue: {type: rules, optional: true}

  bands:
    doc: Where each band of distance ends.
    fields:
      near: {type: real, min: 0.1, max: 10000, default: 2.5, doc: Also the reach of a tackle and a pick-up.}
      mid_near: {type: real, min: 0.1, max: 10000, default: 8}
      middle: {type: real, min: 0.1, max: 10000, default: 12}
      mid_far: {type: real, min: 0.1, max: 10000, default: 16, doc: Also the range of a throw.}
      far: {type: real, min: 0.1, max: 10000, default: 24}

  field-size:
    fields:
      length: {type: real, min: 10, max: 1000, default: 70, doc: With both scoring zones.}
      width: {type: real, min: 5, max: 1000, default: 44}
      zone: {type: real, min: 1, max: 250, default: 6, doc: The depth of each scoring zone.}

  odds:
    doc: The chance of success falls in a straight line from no distance to the greatest.
    fields:
      closest: {type: real, min: 0, max: 1, default: 0.8}
      farthest: {type: real, min: 0, max: 1, default: 0.4}

  ball-game-settings:
    fields:
      team_size: {type: int, min: 1, max: 200, default: 6}
      field: {type: field-size, default: {}}
      bands: {type: bands, default: {}, live: true}
      duration_s: {type: real, min: 0, max: 1000000000, default: 180, live: true, doc: "Of play, without the pauses."}
      pause_s: {type: real, min: 0, max: 3600, default: 2, live: true, doc: From a goal to the kick-off.}
      decision_s: {type: real, min: 0, max: 3600, default: 0.5, live: true, doc: From one choice to the next.}
      recovery_s: {type: real, min: 0, max: 3600, default: 0.8, live: true, doc: "To fall, to rise or to stumble."}
      run_speed: {type: real, min: 0.1, max: 100, default: 6, live: true}
      carry_speed: {type: real, min: 0.1, max: 100, default: 5.5, live: true}
      throw_speed: {type: real, min: 1, max: 100, default: 20, live: true}
      tackle: {type: odds, default: {}, live: true}
      throw: {type: odds, default: {}, live: true}
      pickup: {type: odds, default: {}, live: true}
      emotional: {type: emotional-sides, default: both, live: true, doc: For any other team all links are off.}
      rules: {type: rules, live: true}
      team_rules: {type: team-rules, default: {}, live: true, doc: A team's own in place of "rules".}

  outlook:
    doc: >-
      A player's percept, which comes only when it has a choice to make. The goal is the zone that the attackers head
      for, or the player's own target while the ball is free. The distance to somebody who is not there is 1000000.
    performatives: [inform]
    routine: true
    fields:
      mode: play-mode
      at: vec2
      to_ball: real
      to_goal: real
      ball_to_goal: real
      to_opponent: {type: real, doc: The nearest who is standing.}
      to_teammate: {type: real, doc: The nearest who is standing.}
    example: {mode: carrying, at: [5, 2], to_ball: 0, to_goal: 34, ball_to_goal: 34, to_opponent: 2, to_teammate: 9}

  play:
    doc: A player's choice. A movement lasts until its next choice, or until its mode changes.
    performatives: [request]
    routine: true
    fields:
      action: action
      rule: {type: name, optional: true, doc: "The rule that fired, for the metrics."}
    example: {action: run}

  figure:
    fields:
      name: string
      team: side
      at: vec2
      velocity: vec2
      standing: bool

  pitch:
    doc: A percept of everybody, for an agent that wants more than its outlook. Red heads for positive x.
    performatives: [inform]
    routine: true
    fields:
      ball: vec2
      carrier: {type: string, optional: true, doc: "Who has the ball, or is being thrown it."}
      players: {type: list, of: figure}

  incident:
    doc: The environment tells every player of each.
    performatives: [inform]
    fields:
      event: incident-kind
      player: string
      team: side
    example: {event: tackle_succeeded, player: red-2, team: red}

  mood:
    doc: A player tells the environment its emotions, for the scene and the metrics alone.
    performatives: [inform]
    routine: true
    fields:
      emotions: {type: map, of: {type: real, min: -1, max: 1}, max: 64}
    example: {emotions: {joy: 0.2}}

  display:
    doc: A player shows the others an emotion that has passed a threshold.
    performatives: [inform]
    fields:
      emotion: name
      extreme: extreme
      team: side
      at: vec2
    example: {emotion: joy, extreme: high, team: red, at: [5, 2]}

  standing:
    doc: The percept of how the match stands. In the period "scored" the ball is in a zone and the referee must rule.
    performatives: [inform]
    routine: true
    fields:
      period: period
      period_s: {type: real, doc: Since the period began.}
      played_s: real
      red: {type: int, doc: Goals.}
      blue: int
    example: {period: playing, period_s: 4, played_s: 31.5, red: 1, blue: 0}

  whistle:
    doc: The referee's ruling.
    performatives: [request]
    fields:
      ruling: ruling
    example: {ruling: kick_off}
