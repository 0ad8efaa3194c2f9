version: 1
concepts:
  note:
    performatives: [inform]
    fields:
      number: int
