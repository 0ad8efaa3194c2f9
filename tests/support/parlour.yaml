# The smallest world that the broker's tests need.
version: 1

concepts:
  parlour-settings:
    fields:
      stride: {type: int, min: 0, default: 1, live: true, doc: Added to the count in each step.}
      dice: {type: bool, default: false, doc: Whether each step also adds a draw.}

  count:
    doc: The world's state, its metrics and its percept.
    performatives: [inform]
    fields:
      total: {type: int, default: 0}
      absent: {type: int, default: 0, doc: Agents that are down.}

  note:
    doc: The environment adds the number of a request to its count.
    performatives: [inform, request]
    fields:
      number: {type: int, min: 0, max: 1000000, default: 0}

  guest-settings:
    fields:
      chatty: {type: bool, default: false, doc: Answers a note with the next number.}
      greets: {type: string, optional: true, doc: Gets a note in each tick in which the guest wakes.}
      nap: {type: int, default: 0, live: true, doc: Ticks from one waking to the next; 0 for never again.}

  guest-memory:
    fields:
      starts: {type: int, default: 0}
      turns: {type: int, default: 0}
      notes: {type: int, default: 0}
      heard: {type: string, default: "", doc: The senders of the last turn that brought notes.}
      heard_at: {type: int, default: -1}
