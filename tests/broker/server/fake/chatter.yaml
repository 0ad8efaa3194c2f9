# The world of the server's tests. Every message, setting and change of presence leaves a mark in its state.
version: 1

enums:
  talker-calls: [none, waiting, going-on, mixed]

concepts:
  chatter-settings:
    fields:
      stride: {type: int, min: 0, max: 1000, default: 1, live: true}
      breeds: {type: list, of: name, default: [], doc: The entries whose agents the world spawns and removes.}
      one_at_a_time: {type: bool, default: false, doc: Random activation.}

  ledger:
    doc: The world's state, its metrics and its percept.
    performatives: [inform]
    fields:
      sum: {type: int, default: 0, doc: A hash of all that the world has seen.}

  remark:
    performatives: [inform, request]
    fields:
      number: {type: int, default: 0}
      replies: {type: int, default: 0, doc: How many more times it goes back and forth.}

  talker-settings:
    fields:
      period: {type: int, min: 1, default: 1, doc: Ticks between its own turns.}
      chatty: {type: bool, default: false, doc: "It then makes a remark, and it subscribes to the ledger."}
      calls: {type: talker-calls, default: none, doc: The outside calls that it makes as it starts and as it speaks.}
      mood: {type: int, default: 0, live: true}

  talker-memory:
    fields:
      turns: {type: int, default: 0}
      requests: {type: int, default: 0, doc: From the user.}
      sum: {type: int, default: 0, doc: A hash of all that it has seen.}
      agenda: {type: agenda, optional: true}
