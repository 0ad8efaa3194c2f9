# What the referee keeps from turn to turn, as `muster inspect` shows it.
version: 1
c_prefix: referee_

concepts:
  definition:
    fields:
      is: string
      value: {type: real, doc: That of its guard for a rule.}
      depends_on: {type: list, of: name}

  intention:
    doc: The verdict so far on the stroke under way.
    fields:
      stroke: {type: int, doc: The first that it has not judged.}
      board: scoreboard
      fired: {type: list, of: name}
      game_over: bool

  memory:
    fields:
      beliefs: {type: situation, optional: true}
      intention: intention
      last_verdict: {type: verdict, optional: true}
      observations: {type: map, of: real}
      definitions: {type: map, of: definition}
      protocol: {type: map, of: definition}
