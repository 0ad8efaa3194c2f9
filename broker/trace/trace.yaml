# What the blocks of a trace hold; docs/formats.md describes the file. A change here needs a new TRACE_VERSION, and a
# way to read the earlier ones. Parts that a reader may not need are `bytes` of MessagePack, so that it can skip them.
version: 1
c_prefix: trace_

concepts:
  arrivals:
    doc: The entries from a place on. A reader puts them into the opening's list.
    fields:
      first: {type: int, min: 0}
      agents: {type: list, of: listed-entry}
      subjects: {type: list, of: name, doc: These two take the place of the opening's.}
      routine: {type: list, of: name}

  opening:
    fields:
      world: name
      seed: int
      tick_rate: {type: real, min: 0.001}
      first_tick: {type: int, min: 0, max: 1.0e+15}
      agents: {type: list, of: listed-entry, doc: "Before version 3, one for each agent."}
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
      outcome_of: {type: int, optional: true, doc: "An outside call, whose encoded outcome is the answer."}

  turn:
    fields:
      name: {type: name, optional: true}
      agent: {type: int, min: 0, optional: true, doc: "Before version 3, in place of the name: its place in the opening."}
      round: int
      inbox: {type: list, of: int, doc: The ids of the messages that it read.}

  memory:
    fields:
      name: {type: name, optional: true}
      agent: {type: int, min: 0, optional: true, doc: As in a turn.}
      round: int
      memory: {type: bytes, doc: Empty after a fresh restart.}

  turnover:
    doc: Agents that joined and left their groups at one moment. One that did not outlive its first tick is in both lists.
    fields:
      round: {type: int, doc: The first round after that moment.}
      entries: {type: int, doc: "How many the scenario had, which orders it among the adds."}
      born: {type: list, of: name, doc: In the order of their births.}
      removed: {type: list, of: name}

  keyframe:
    doc: What a reader would otherwise have to gather from all earlier records.
    fields:
      memories: {type: list, of: memory, doc: Those that are not empty.}
      spawned: {type: list, of: name, doc: The spawned agents that have not been removed.}
      removed: {type: list, of: name, doc: The removed agents that were not spawned.}
      last_numbers: {type: map, of: int, doc: "By entry, the number of the last agent that was spawned."}

  record:
    doc: A tick, or the part of one up to a checkpoint or the end of the run.
    fields:
      tick: {type: int, min: 0, max: 1.0e+15}
      digest: {type: int, doc: "This and the next three are as the record begins."}
      metrics: bytes
      agents_down: {type: list, of: name}
      keyframe: {type: keyframe, optional: true, doc: Only in the first record of a chunk.}
      all_memories: {type: list, of: bytes, optional: true, doc: "Before version 3, in place of the keyframe."}
      changes: {type: list, of: change}
      turnovers: {type: list, of: turnover, optional: true}
      first_id: {type: int, min: 1, max: 2.0e+18}
      next_digest: {type: int, optional: true, doc: Only if the tick ended in this record.}
      seal: {type: bytes, optional: true, doc: "Of the list [tick, changes], if there are changes."}
      # These four are always there. As optional fields, they can be left to a recorder that has them encoded already.
      entities: {type: bytes, optional: true, doc: As the record begins.}
      turns: {type: list, of: turn, optional: true}
      memories: {type: list, of: memory, optional: true, doc: Those that changed.}
      messages: {type: list, of: bytes, optional: true}
