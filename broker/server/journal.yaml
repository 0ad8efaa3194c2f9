# What lets a new environment process go on where the last one died. Users store it with `run --checkpoint`,
# so a new field is optional, and any other change needs a new CHECKPOINT_FILE_VERSION.
version: 1
c_prefix: journal_

concepts:
  entry:
    doc: Something from outside the run, and the moment at which it took effect.
    fields:
      sequence: int
      tick: {type: int, min: 0, max: 1.0e+15}
      round: int
      in_round: bool
      digest: {type: int, optional: true, doc: In a durable journal. The run's as that tick began.}
      fault: {type: fault, optional: true, doc: "In a durable journal. It has no moment, and so is always due."}
      scripts: {type: list, of: string, optional: true, doc: "Of an add in a durable journal, as in a snapshot."}
      seal: {type: bytes, optional: true, doc: Of such an add.}
      id: {type: string, optional: true, doc: Of the command that made it.}
      event: {type: event, optional: true}
      hold_at: {type: int, optional: true, doc: "The tick at which to pause, or -1."}
      speed: {type: real, optional: true}
      stop: bool
      answer_of: {type: name, optional: true, doc: An agent that is not deterministic.}
      answer: bytes
      outcome_of: {type: int, optional: true, doc: "An outside call, whose encoded outcome is the answer."}

  receipt:
    fields:
      id: string
      error: {type: string, optional: true}
      replies: {type: bytes, doc: "Encoded messages, one after another."}
      reply_count: int

  extra:
    doc: What a checkpoint holds beyond a snapshot.
    fields:
      sequence: {type: int, min: 0, max: 1.0e+15, doc: The last journal entry that it includes.}
      hold_at: int
      stop: bool
      receipts: {type: list, of: receipt}
      speed: real
      trace_size: int
      trace_chunk: int
      steps: {type: int, doc: How much of the mark's history it includes.}
      ticks: {type: int, optional: true, doc: At which the run is to end.}
      is_start: {type: bool, default: false, doc: "It begins a run --from, whose setup has the clock."}
      metrics: {type: any, optional: true, doc: Their history.}
