version: 1

concepts:
  caller-settings:
    fields:
      patience: {type: int, default: 5}

  caller-memory:
    fields:
      answers: int
      last: string
      draw: real
      silent_at: int
      agenda: {type: agenda, optional: true}
