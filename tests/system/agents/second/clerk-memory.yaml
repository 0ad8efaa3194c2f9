version: 1

concepts:
  clerk-memory:
    fields:
      turns: int
      pace: {type: real, default: 2.5}
