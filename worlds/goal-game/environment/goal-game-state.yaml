# What the goal game saves, and what it shows. Soldiers and spawns are numbered in the order of the roster, teams in that of
# their names, and goals in the scenario's.
version: 1
c_prefix: goal_game_

concepts:
  claim-note:
    doc: A claim that waits for the draw, with what its answer needs.
    fields:
      goal: {type: int, min: 0}
      message: {type: int, min: 0, optional: true, doc: "A learner's claim has none, and gets no answer."}
      conversation: {type: string, min: 1, max: 128, optional: true}

  soldier:
    fields:
      place: place
      health: {type: real, min: 0}
      down: {type: bool, doc: Its agent has been killed.}
      goal: {type: int, min: 0, optional: true}
      carrying: bool
      revived_by: {type: int, min: 0, optional: true, doc: The spawn or revive goal by which the coming step revives it.}
      claim: {type: claim-note, optional: true}
      move: {type: move, optional: true}
      attack: {type: int, min: 0, optional: true, doc: The soldier that it hurts in the coming step.}

  goal-state:
    fields:
      team: {type: int, min: 0}
      owner: {type: int, min: 0, optional: true, doc: A soldier. Spawn goals have none.}
      at: {type: int, min: 0, optional: true, doc: Absent while the payload is carried.}
      returning: {type: bool, doc: The payload is on its way back.}
      last_wave: {type: int, min: 0, max: 1.0e+18}
      patient: {type: int, min: 0, optional: true, doc: A soldier. Only heal and revive goals have one.}

  tally:
    doc: The last three are saved only once they have happened, so a game without combat carries no trace of it.
    fields:
      deliveries: {type: int, min: 0, max: 1.0e+15}
      roams: {type: int, min: 0, max: 1.0e+15}
      auctions: {type: int, min: 0, max: 1.0e+15}
      deaths: {type: int, min: 0, max: 1.0e+15}
      respawns: {type: int, min: 0, max: 1.0e+15}
      fallen: {type: int, min: 0, max: 1.0e+15, optional: true}
      heals: {type: int, min: 0, max: 1.0e+15, optional: true}
      revivals: {type: int, min: 0, max: 1.0e+15, optional: true}

  state:
    fields:
      soldiers: {type: list, of: soldier}
      spawns_down: {type: list, of: bool}
      goals: {type: list, of: goal-state}
      tallies: {type: list, of: tally, doc: One for each team.}

  metrics:
    fields:
      deliveries: int
      roams: int
      auctions: int
      deaths: int
      respawns: int
      fallen: int
      heals: int
      revivals: int
      teams: {type: map, of: tally}

  soldier-details:
    fields:
      health: real
      max_health: real
      alive: bool
      down: bool
      goal: {type: name, optional: true}
      carrying: bool
      attacking: {type: name, optional: true}

  spawn-details:
    fields:
      down: bool
      goal: {type: name, optional: true}
      next_wave: {type: int, optional: true}

  goal-details:
    fields:
      type: goal-type
      priority: int
      owner: {type: name, optional: true}
      patient: {type: name, optional: true}

  payload-details:
    fields:
      goal: name
      carrier: {type: name, optional: true}
