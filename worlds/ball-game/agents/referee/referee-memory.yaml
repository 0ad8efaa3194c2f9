# What the referee keeps from turn to turn, as `muster inspect` shows it.
version: 1
c_prefix: referee_

concepts:
  memory:
    fields:
      beliefs: {type: standing, optional: true}
      last_ruling: {type: ruling, optional: true}
