# What a medic keeps from turn to turn, as `muster inspect` shows it.
version: 1
c_prefix: medic_

concepts:
  estimate:
    doc: A call that it will answer once the environment has told it the distance.
    fields:
      query: {type: string, doc: The conversation with the environment.}
      goal: name
      caller: name
      conversation: {type: string, optional: true}
      message: int

  memory:
    fields:
      health: real
      place: place
      intention: {type: goal, optional: true, doc: The goal that it owns.}
      route: {type: list, of: int, doc: The next waypoints on the way to the patient.}
      estimates: {type: list, of: estimate}
      agenda: {type: agenda, optional: true}
