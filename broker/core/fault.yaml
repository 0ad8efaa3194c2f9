# Snapshots and traces hold faults, so a change here needs a new version of both.
version: 1

enums:
  fault-kind: [agent-down, mail-dropped, report-refused, recovery-differs, hidden-state]

concepts:
  fault:
    doc: Something besides the scenario, the seed and the user's commands that has touched the result.
    fields:
      kind: fault-kind
      agent: {type: name, doc: The environment's name if no agent is known to be the cause.}
      tick: {type: int, min: 0}
      text: {type: string, max: 2048}
