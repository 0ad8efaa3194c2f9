# What the agents say to each other. The broker checks every message against this file.
version: 1

concepts:
  greeting:
    doc: A request greets an agent, and an inform greets back.
    performatives: [request, inform]
    fields:
      text: {type: string, max: 200, default: Hello}
    example: {text: Good morning}
