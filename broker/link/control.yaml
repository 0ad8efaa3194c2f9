# The frames of the control socket and of the tap.
version: 1
c_prefix: control_

enums:
  command: [ps, status, inspect, ontology, setting, history, snapshot, pause, resume, step, speed, stop, change]

concepts:
  request:
    doc: A client sends it again after each "identify". Its id makes sure that it applies once.
    fields:
      protocol: int
      id: {type: string, min: 1, max: 128}
      command: command
      agent: {type: string, optional: true}
      count: {type: int, min: 1, max: 1.0e+12, default: 1}
      speed: {type: real, min: 0, max: 1000000, default: 1, doc: 0 is unpaced.}
      event: {type: event, optional: true}
      from: {type: int, optional: true, doc: The first tick that is wanted of the history.}
      without_cpu: {type: bool, optional: true, doc: "For ps, from a viewer, which asks too often to have it measured."}

  reply:
    fields:
      id: {type: string, doc: Of the request.}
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
      cpu_s: {type: real, optional: true, doc: There only if the supervisor runs its processes.}
      external: bool
      node: {type: string, optional: true, doc: "Under --slurm, where its process runs."}
      loaded: {type: bool, optional: true, doc: There only if it runs inside the environment.}
      calls: {type: int, optional: true, doc: There only while it has outside calls open.}
      unlisted: {type: int, optional: true, doc: In the environment's row. How many agents were left out of a long list.}

  running-call:
    fields:
      id: int
      agent: name
      function: string
      waits: bool
      seconds: {type: real, doc: For how long it has run.}

  status:
    fields:
      world: name
      seed: int
      tick: int
      paused: bool
      speed: real
      digest: string
      messages: int
      waiting_for: {type: list, of: name}
      slow: {type: list, of: name, doc: Those that have kept the run waiting for long.}
      agents_down: {type: list, of: name}
      faults: {type: list, of: fault}
      calls: {type: any, optional: true, doc: As in the summary. It and the next are there only if a call was made.}
      calling: {type: list, of: running-call, optional: true}
      listen: {type: string, optional: true}
      metrics: any
      entities: any
      unlisted: {type: int, optional: true, doc: How many entities were left out of a long list.}
      offers: {type: any, optional: true}
      dials: {type: any, optional: true}
      pads: {type: any, optional: true}

  inspection:
    fields:
      name: name
      role: name
      team: {type: name, optional: true}
      state: string
      external: {type: bool, optional: true, doc: There only if it is.}
      tick: int
      wake: {type: int, optional: true}
      mail: {type: int, doc: Messages waiting.}
      subscriptions: {type: list, of: name}
      memory: any

  arrival:
    doc: The outcome of an add.
    fields:
      tick: int
      paused: bool
      agents: {type: list, of: name}
      agents_down: {type: list, of: name, doc: Those of them that failed.}

  listed-agent:
    fields:
      name: name
      role: name
      team: {type: name, optional: true}

  setting:
    doc: What a viewer needs to know once.
    fields:
      world: name
      seed: int
      tick_rate: real
      agents: {type: list, of: listed-agent}
      routine: {type: list, of: name}
      scenery: any
      recording: {type: string, optional: true, doc: The path of the trace that the run writes.}

  breakpoint:
    doc: A sniffer's filter. The run pauses at the end of the tick in which a message first passes it.
    fields:
      patterns: {type: list, of: {type: list, of: string}, doc: One list for each kind of filter.}
      where: {type: list, of: string}
      first_tick: int
      last_tick: int
      skips_routine: bool

  tap:
    doc: Asks the tap for the traffic. A client sends it again after each "identify", and when things are quiet.
    fields:
      protocol: int
      breakpoint: {type: breakpoint, optional: true}

  tapped:
    doc: The answer to a tap. It also comes unasked when agents have been added.
    fields:
      tick: int
      messages: {type: int, doc: "The last id so far. After a recovery ids may come again, and the client skips them."}
      routine: {type: list, of: name}
      subjects: {type: list, of: name}
      agents: {type: list, of: listed-entry}

  traffic:
    doc: A client that falls too far behind misses whole frames, which it can tell from the ids.
    fields:
      messages: {type: list, of: any, doc: With their notes.}

  broke:
    fields:
      id: {type: int, doc: Of the message that hit the breakpoint.}
      tick: {type: int, doc: Where the run now waits.}

  ended:
    fields:
      status: any
