# The frames of the control socket and of the tap.
version: 1
c_prefix: control_

enums:
  command: [ps, status, inspect, ontology, snapshot, pause, resume, step, stop, change]

concepts:
  request:
    doc: A client sends it again after each "identify". Its id makes sure that it applies once.
    fields:
      protocol: int
      id: {type: string, min: 1, max: 128}
      command: command
      agent: {type: string, optional: true}
      count: {type: int, min: 1, max: 1.0e+12, default: 1}
      event: {type: event, optional: true}

  reply:
    fields:
      error: {type: string, optional: true}
      bad_input: {type: bool, default: false}
      result: any

  process:
    fields:
      name: string
      role: name
      team: {type: name, optional: true}
      pid: {type: any, doc: Nil when there is no process.}
      state: string
      restarts: int
      external: bool

  status:
    fields:
      world: name
      seed: int
      tick: int
      paused: bool
      digest: string
      messages: int
      waiting_for: {type: list, of: name}
      agents_down: {type: list, of: name}
      listen: {type: string, optional: true}
      metrics: any
      entities: any

  inspection:
    fields:
      name: name
      role: name
      team: {type: name, optional: true}
      state: string
      tick: int
      wake: {type: int, optional: true}
      mail: {type: int, doc: Messages waiting.}
      subscriptions: {type: list, of: name}
      memory: any

  tap:
    doc: Asks the tap for the traffic. A client sends it again after each "identify".
    fields:
      protocol: int

  tapped:
    fields:
      tick: int
      messages: {type: int, doc: "The last id so far. After a recovery ids may come again, and the client skips them."}
      routine: {type: list, of: name}
      subjects: {type: list, of: name}
      agents: {type: list, of: name}

  loss:
    fields:
      id: int
      receivers: {type: list, of: name}

  traffic:
    doc: A client that falls too far behind misses whole frames, which it can tell from the ids.
    fields:
      messages: {type: list, of: any}
      losses: {type: list, of: loss}
