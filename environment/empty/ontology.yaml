version: 1

concepts:
  empty:
    doc: The settings, the state and the metrics of the empty world.
    fields: {}
