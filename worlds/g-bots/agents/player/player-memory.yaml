# What a player keeps from turn to turn, as `muster inspect` shows it.
version: 1
c_prefix: player_

enums:
  state: [finding, travelling, intercepting, picking-up, aiming, throwing]

concepts:
  intention:
    fields:
      state: state
      evading: {type: bool, doc: While it is true the state has no say.}
      since: {type: int, min: 0, doc: "The tick at which it chose its rock, or got hold of it."}
      beat: {type: int, min: 0, max: 1.0e+15, doc: "Shifts the ticks in which it aims, so that the seed decides an even fight."}
      rock: {type: int, optional: true, doc: "The one that it is after, by its place in the sky."}
      shunned: {type: int, optional: true, doc: The last one that it could not get to.}
      victim: {type: name, optional: true}
      stalled_ticks: {type: int, min: 0, max: 1.0e+15, doc: For how long something has been in its way.}

  memory:
    fields:
      kind: player-kind
      ejected: bool
      intention: intention
