# What the blocks of a trace hold; docs/traces.md describes the file. A change here needs a new TRACE_VERSION, and a way
# to read the earlier ones. Parts that a reader may not need are `bytes` of MessagePack, so that it can skip them.
version: 1
c_prefix: trace_

concepts:
  agent:
    fields:
      name: name
      role: name
      team: {type: name, optional: true}
      added_at: {type: int, min: 0, optional: true}

  arrivals:
    doc: The agents from a number on. A reader puts them into the opening's list.
    fields:
      first: {type: int, min: 0, max: 65536}
      agents: {type: list, of: agent, max: 65536}
      subjects: {type: list, of: name, doc: These two take the place of the opening's.}
      routine: {type: list, of: name}

  opening:
    fields:
      world: name
      seed: int
      tick_rate: {type: real, min: 0.001}
      first_tick: {type: int, min: 0, max: 1.0e+15}
      agents: {type: list, of: agent, max: 65536}
      subjects: {type: list, of: name}
      routine: {type: list, of: name}
      scenery: bytes
      snapshot: {type: bytes, doc: "The run as the recording began, with its scenario."}

  change:
    doc: An entry of the journal.
    fields:
      round: int
      in_round: bool
      event: {type: event, optional: true}
      answer_of: {type: name, optional: true}
      answer: bytes
      fault: {type: fault, optional: true}
      scripts: {type: list, of: string, optional: true, doc: "Of an add, as in a snapshot."}

  turn:
    fields:
      agent: {type: int, min: 0, doc: An index into the opening's agents.}
      round: int
      inbox: {type: list, of: int, doc: The ids of the messages that it read.}

  memory:
    fields:
      agent: {type: int, min: 0}
      round: int
      memory: {type: bytes, doc: Empty after a fresh restart.}

  record:
    doc: A tick, or the part of one up to a checkpoint or the end of the run.
    fields:
      tick: {type: int, min: 0, max: 1.0e+15}
      digest: {type: int, doc: "This and the next four are as the record begins."}
      metrics: bytes
      entities: bytes
      agents_down: {type: list, of: name}
      all_memories: {type: list, of: bytes, doc: Only in the first record of a chunk.}
      changes: {type: list, of: change}
      turns: {type: list, of: turn}
      memories: {type: list, of: memory, doc: Those that changed.}
      first_id: {type: int, min: 1, max: 2.0e+18}
      messages: {type: list, of: bytes}
      next_digest: {type: int, optional: true, doc: Only if the tick ended in this record.}
      seal: {type: bytes, optional: true, doc: "Of the list [tick, changes], if there are changes."}
