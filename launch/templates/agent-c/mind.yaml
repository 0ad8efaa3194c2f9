# What one agent is told and remembers. No message carries these, so the scenario does not list this file.
version: 1

concepts:
  habits:
    doc: The settings in the agent's entry of the scenario.
    fields:
      every: {type: int, default: 10, doc: Ticks from one greeting to the next.}

  memory:
    doc: All that outlives a turn.
    fields:
      visitors: int
      agenda: {type: agenda, optional: true, doc: The library keeps timers and open conversations here.}
