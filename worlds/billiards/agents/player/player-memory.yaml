# What a player keeps from turn to turn, as `muster inspect` shows it.
version: 1
c_prefix: player_

concepts:
  errand:
    doc: A person's request that has been passed on, and whose answer must be passed back.
    fields:
      id: int
      conversation: {type: string, optional: true}

  intention:
    fields:
      strike_at: {type: int, optional: true, doc: A tick.}
      next_in_script: int
      errands: {type: list, of: errand}

  memory:
    fields:
      beliefs: situation
      intention: intention
