# What a soldier keeps from turn to turn, as `muster inspect` shows it.
version: 1
c_prefix: soldier_

enums:
  activity: [idle, roam, fetch, deliver, await-revival]

concepts:
  beliefs:
    doc: From the latest percept.
    fields:
      place: place
      health: real
      neighbours: {type: list, of: name}

  intention:
    fields:
      activity: activity
      goal: {type: name, optional: true}
      priority: {type: int, optional: true}
      target: {type: int, optional: true, doc: The waypoint that it is bound for.}
      route: {type: list, of: int, doc: The next waypoints of its path.}

  pending-claim:
    doc: A goal that it has won, and that the environment has yet to grant.
    fields:
      goal: name
      priority: int
      tick: int

  award:
    doc: Its last award to a teammate, until it sees that the goal has been taken up.
    fields:
      goal: name
      target: int
      winners: {type: list, of: name, doc: All to whom it has awarded this goal in vain.}

  memory:
    fields:
      beliefs: beliefs
      intention: intention
      claim: {type: pending-claim, optional: true}
      award: {type: award, optional: true}
      agenda: {type: agenda, optional: true}
