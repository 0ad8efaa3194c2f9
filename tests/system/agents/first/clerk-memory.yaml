version: 1

concepts:
  clerk-memory:
    fields:
      dropped: {type: string, default: old}
      turns: int
