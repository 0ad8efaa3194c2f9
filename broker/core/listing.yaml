# How a run lists its agents for a trace or a sniffer, in a size that does not grow with their number.
version: 1

concepts:
  listed-entry:
    doc: An entry of the scenario. Without a count, it is one agent of that name.
    fields:
      name: name
      role: name
      team: {type: name, optional: true}
      added_at: {type: int, min: 0, optional: true}
      count: {type: int, min: 0, max: 4000000, optional: true, doc: It stands for NAME-1 to NAME-count.}
      spawns: {type: bool, optional: true, doc: The world may spawn agents with higher numbers.}
