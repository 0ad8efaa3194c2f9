# What a spawn keeps from turn to turn, as `muster inspect` shows it.
version: 1
c_prefix: spawn_

concepts:
  intention:
    fields:
      ask_at: {type: int, doc: The tick at which it next asks about casualties.}

  memory:
    fields:
      beliefs: casualties
      intention: intention
