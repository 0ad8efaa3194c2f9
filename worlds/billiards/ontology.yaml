# What the world of billiards shares with its players and its referee. See worlds/billiards/README.md.
version: 1

enums:
  rule-set: [paper, modern]
  ball: [white, yellow, red]
  player-kind: [planner, random, scripted, human]
  phase: [judging, aiming, rolling, over]
  obstacle: [ball, cushion, bumper, pocket]
  privilege: [cue_moving, move_table]

concepts:
  ball-settings:
    fields:
      at: {type: any, doc: "A spot's name or [x, y]. The ball starts there, and goes there whenever this is set."}
      colour: {type: any, doc: An expression for 0xRRGGBB.}

  ball-set:
    fields:
      white: ball-settings
      yellow: ball-settings
      red: ball-settings

  billiards-settings:
    doc: In each map, null takes an entry away.
    fields:
      rules: {type: rule-set, default: paper, live: true, doc: Definitions see it as the name "modern".}
      table: {type: map, of: any, max: 200, live: true, doc: Definitions of the geometry and the motion.}
      spots: {type: map, of: any, max: 64, live: true, doc: "Each is [x, y]."}
      spare_spots: {type: list, of: name, max: 64, default: [], live: true, doc: Tried in turn if a spot is occupied.}
      bumpers: {type: map, of: any, max: 64, default: {}, live: true, doc: "Each is [x, y, radius]."}
      balls: {type: ball-set, live: true}
      variables: {type: list, of: name, max: 64, default: [], live: true, doc: The referee's own. Each starts at 0.}
      scoring: {type: map, of: any, max: 500, live: true, doc: Definitions of what the referee sees.}
      protocol: {type: map, of: any, max: 100, live: true, doc: 'The referee''s rules, each "guard -> action; ...".'}
      privileges:
        type: map
        of: any
        max: 64
        optional: true
        live: true
        doc: For an agent's name, a map from privileges to the conditions under which it has them.

  stroke:
    doc: A player asks the environment for one, and a person asks a human player.
    performatives: [request, agree]
    fields:
      angle_deg: {type: real, doc: "0 is up the table, and 90 is towards positive y."}
      speed: real
    example: {angle_deg: 2.5, speed: 3}

  placement:
    doc: Moves a cue ball that is in hand to a point of the D.
    performatives: [request, agree]
    fields:
      x: real
      y: real
    example: {x: 0.6, y: 0.1}

  adjustment:
    doc: An agent with the privilege move_table asks for a part of the table to be moved.
    performatives: [request, agree]
    fields:
      part: {type: string, max: 100, doc: "A path in the settings, such as bumpers.front or table.length."}
      to: {type: list, of: real, min: 1, max: 3, doc: The numbers that take the place of its definition.}
    example: {part: spots.red_spot, to: [3, 0.2]}

  grant:
    fields:
      agent: name
      privilege: privilege

  player-settings:
    fields:
      kind: {type: player-kind, default: planner, live: true}
      think_s: {type: real, min: 0, max: 3600, default: 0.5, live: true, doc: The pause before each stroke.}
      aim_error_deg: {type: real, min: 0, max: 180, default: 0.2, live: true, doc: A planner's standard deviation.}
      trials: {type: int, min: 1, max: 10000, default: 200, live: true, doc: The strokes that a planner tries.}
      strokes: {type: list, of: stroke, max: 10000, default: [], live: true, doc: What a scripted player plays.}

  contact:
    doc: The environment tells the referee of each one. That with a pocket is a pot.
    performatives: [inform]
    fields:
      time_s: {type: real, min: 0, doc: From the stroke. Contacts that fall together have the same.}
      ball: ball
      with: obstacle
      other: {type: int, min: 0, max: 63, doc: "Which one. The balls are white 0, yellow 1 and red 2."}
      speed: {type: real, doc: Of approach.}
      at: {type: vec3, doc: The ball's centre.}
      other_at: {type: vec3, optional: true, doc: The other ball's.}
    example: {time_s: 0.57, ball: white, with: ball, other: 2, speed: 1.34, at: [1.95, 0, 0], other_at: [2, 0, 0]}

  respot:
    doc: The referee asks for a ball to be put on a spot. The agreement names the spot that was free.
    performatives: [request, agree]
    fields:
      ball: ball
      spot: name
      in_hand: {type: bool, default: false}
    example: {ball: red, spot: red_spot}

  scoreboard:
    fields:
      turn: {type: ball, default: white, doc: Who plays.}
      white_total: {type: real, default: 0}
      yellow_total: {type: real, default: 0}
      current_break: {type: real, default: 0}
      best_break: {type: real, default: 0}
      variables: {type: map, of: real, max: 64, default: {}, doc: Those that the settings add.}

  verdict:
    doc: The referee's word on a stroke, without which no other is played. That on stroke 0 opens the game.
    performatives: [inform]
    fields:
      stroke: {type: int, min: 0}
      points: {type: real, default: 0}
      cannon: {type: bool, default: false}
      miss: {type: bool, default: false}
      fired: {type: list, of: name, default: [], doc: The rules of the protocol that applied.}
      board: {type: scoreboard, default: {}}
      game_over: {type: bool, default: false}
    example: {stroke: 1, points: 2, cannon: true, board: {current_break: 2}}

  lie:
    fields:
      at: vec3
      potted: bool
      in_hand: bool
      velocity: {type: vec3, optional: true, doc: Given while the balls roll and anybody has a privilege.}

  situation:
    doc: The environment tells everybody when the phase, a setting, a privilege or the table changes, and anybody who asks.
    performatives: [inform, query-ref]
    fields:
      phase: {type: phase, default: judging}
      stroke: {type: int, min: 0, default: 0, doc: How many have been struck.}
      board: {type: scoreboard, default: {}, doc: As of the last verdict.}
      balls: {type: list, of: lie, max: 3, default: [], doc: "White, yellow and red."}
      contacts: {type: list, of: contact, default: [], doc: Of a stroke that has no verdict yet.}
      privileges: {type: list, of: grant, max: 128, optional: true, doc: "Those that hold now, if any do."}
      adjustments: {type: list, of: adjustment, max: 133, optional: true, doc: "The parts that agents have moved, if any."}
