# What the referee keeps from turn to turn, as `muster inspect` shows it.
version: 1
c_prefix: referee_

concepts:
  beliefs:
    fields:
      bots: {type: map, of: standing}
      kick_off: {type: int, min: -1.0e+15, max: 1.0e+15, doc: The tick at which play would have begun had it never stood still.}

  memory:
    fields:
      beliefs: beliefs
