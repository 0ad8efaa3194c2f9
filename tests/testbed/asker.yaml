# An agent whose outside calls go to the mock of tests/system/service.py.
version: 1

concepts:
  asker-settings:
    fields:
      port: int
      questions: {type: int, default: 1, doc: How many it asks in a row.}
      waits: {type: bool, default: true}

  question:
    fields:
      port: int
      text: string

  asker-memory:
    fields:
      answers: {type: list, of: string}
      calls: {type: outside-calls, optional: true}
