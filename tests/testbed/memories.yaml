version: 1

concepts:
  runner-beliefs:
    fields:
      at: vec2
      is_busy: bool

  runner-memory:
    fields:
      beliefs: runner-beliefs
      strides: int

  steward-memory:
    fields:
      agenda: {type: agenda, optional: true}
