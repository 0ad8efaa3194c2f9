# What a player keeps from turn to turn, as `muster inspect` shows it.
version: 1
c_prefix: player_

concepts:
  forwarded-request:
    doc: A request of the user's that was forwarded to the environment, and whose answer must go back to the user.
    fields:
      id: int
      conversation: {type: string, optional: true}

  intention:
    fields:
      strike_at: {type: int, optional: true, doc: A tick.}
      next_in_script: int
      errands: {type: list, of: forwarded-request, doc: The oldest first. Released snapshots use this key.}

  memory:
    fields:
      beliefs: situation
      intention: intention
