# The frames between the environment and a host, which is whatever starts agents' processes: the supervisor of
# `muster run`, over a socket pair, or `muster join` and `muster debug`, over the agents' socket.
#
# The environment decides and the host obeys. Both deal in states rather than events, each tied to the token of one
# start, so a frame may be lost or come twice, and either side can pick up after the other's crash.
version: 1
c_prefix: link_

concepts:
  limits:
    doc: For all the processes of one entry together.
    fields:
      entry: name
      cpu_s: {type: real, optional: true}
      memory_mb: {type: real, optional: true}

  sandbox:
    fields:
      hidden: {type: list, of: string, doc: "Paths to leave out, even from the agent's own folder."}
      model: {type: string, optional: true, doc: "The file of the model, if that plays the agent."}

  start:
    doc: Replace the process of this name, unless it was started with this very token.
    fields:
      process: {type: string, max: 128}
      agent: {type: string, max: 128, doc: For MUSTER_AGENT.}
      token: {type: string, max: 128}
      seed: {type: int, doc: For MUSTER_SEED.}
      world: name
      role: name
      command: {type: list, of: string, doc: Empty for the role's own program.}
      folder: string
      quiet: {type: bool, doc: It does not count as a restart.}
      limits: {type: limits, optional: true, doc: There if its entry has a budget or a sandbox.}
      sandbox: {type: sandbox, optional: true}
      restarts: {type: int, default: 0, doc: "The count from which a node goes on, if the process is new to it."}

  output:
    doc: What a process on a node has written. The environment passes it on to the supervisor, which keeps the logs.
    fields:
      process: {type: string, max: 128}
      text: bytes
      is_remark: {type: bool, default: false, doc: "It is a line of the host's own, such as that the process has started."}

  stop:
    fields:
      process: {type: string, max: 128}
      is_final: {type: bool, default: false, doc: "Its agent has been removed, so the host forgets it and reports no exit."}

  child:
    doc: The state of a process. A host sends it after each start and each exit.
    fields:
      process: {type: string, max: 128}
      token: {type: string, max: 128}
      pid: {type: int, min: 0, max: 2147483647}
      restarts: {type: int, min: 0, max: 1.0e+12}
      running: bool
      stopped: {type: bool, doc: It ended because it was told to.}
      signal: {type: int, min: 0, max: 128}
      status: {type: int, min: 0, max: 255}
      rebuilt: {type: bool, doc: Its program has changed since the process before it started.}
      cpu_s: {type: real, min: 0, default: 0, doc: Of all its processes that have ended.}
      breach: {type: string, max: 1024, optional: true, doc: "The limit for which it was ended, as in \"passed its budget\"."}
      last_line: {type: string, max: 1024, optional: true, doc: "Of its log, if it has limits and ended by itself."}

  notice:
    fields:
      text: {type: string, doc: Empty for the log lines alone.}
      process: {type: string, optional: true, doc: Show its last log lines too.}

  grant:
    fields:
      key: string
      agents: {type: list, of: string, doc: Shell patterns for the names that the key may take.}
      is_for_nodes: {type: bool, default: false, doc: The supervisor made it for `run --slurm`.}

  setup:
    doc: The supervisor's first frame to each environment process.
    fields:
      folder: {type: string, doc: "The run's own, even if another has taken its place."}
      folder_name: {type: string, doc: The path at which it was made.}
      epoch: {type: int, doc: 1 for the first environment process.}
      ticks: {type: int, optional: true}
      fast: bool
      speed: real
      paused: bool
      deadline_s: {type: real, optional: true}
      turn_timeout_s: real
      join_timeout_s: real
      calls: {type: int, default: 0, doc: How many outside calls may run at once; 0 for the usual number.}
      call_timeout_s: {type: real, default: 0, doc: 0 for the usual time.}
      verify: bool
      check_invariants: bool
      in_process: bool
      threads: {type: int, doc: 0 for one on each processor.}
      has_crashed: {type: bool, doc: "The environment before this one ended by itself, and was not killed."}
      progress: bool
      sample_every: {type: int, optional: true, doc: The ticks from one sample to the next.}
      record: {type: string, optional: true, doc: The path of a trace to write.}
      replay: {type: string, optional: true, doc: "The path of the trace, in a replay. The checkpoint has it too."}
      hands_over: {type: bool, doc: A fork goes on from where this replay ends.}
      checkpoint: {type: string, optional: true, doc: The path at which to keep the checkpoint and the journal.}
      listen: {type: string, optional: true}
      secret_key: {type: string, optional: true}
      nodes: {type: int, default: 0, doc: Over how many hosts the processes are spread that the supervisor would run.}
      grants: {type: list, of: grant}
      children: {type: list, of: child}
      faults: {type: list, of: fault, doc: Those that earlier environments have told of.}

  halt:
    doc: The user has asked the supervisor to end the run.

  replaced:
    doc: An agent's process is replaced though nobody asked for that. The supervisor keeps the count.

  unloaded:
    doc: Under --in-process, some entries run in processes. An earlier crash of the environment need not come again.
    fields:
      text: {type: string, doc: Which and why.}

  grown:
    doc: Births have made the population larger than ever, so the supervisor watches the memory that is left.
    fields:
      population: int

  listening:
    fields:
      endpoint: string

  ready:
    doc: The agents have joined, or the environment has recovered.
    fields:
      tick: int

  progress:
    fields:
      tick: int
      paused: bool
      metrics: any
      waiting_for: {type: list, of: name}
      agents_down: {type: list, of: name}

  sample:
    doc: The metrics after a tick. One that is run again in recovery is sent again.
    fields:
      tick: int
      metrics: any

  call-counts:
    doc: Of a run's outside calls.
    fields:
      made: int
      failed: int
      open: {type: int, doc: Those whose agents have yet to get the outcome.}

  summary:
    fields:
      seed: int
      ticks: int
      digest: string
      messages: int
      restarts: int
      unplanned_restarts: {type: int, doc: Those of the restarts that no command or event asked for.}
      agents_down: {type: list, of: name}
      faults: {type: list, of: fault}
      ill_typed: {type: int, doc: Messages that the ontology refused.}
      calls: {type: call-counts, optional: true, doc: There only if an outside call was made.}
      wall_s: real
      cpu_s: {type: map, of: real, max: 10000, optional: true, doc: "By agent, of those whose processes the supervisor runs."}
      ticks_held_up: {type: list, of: int, min: 2, max: 2, optional: true, doc: "By each side of a match, if its game is not over."}
      metrics: any
      interrupted: {type: bool, optional: true, doc: There only if a signal asked the supervisor to end the run.}

  finished:
    fields:
      summary: {type: summary, doc: The supervisor adds its own restarts and the wall time.}
      error: {type: string, optional: true}

  node:
    doc: A host that the supervisor has started. It runs whatever the environment gives it.
    fields:
      number: {type: int, min: 0, doc: "Modulo the number of nodes, it is the host's share. A successor has a larger one."}
      name: {type: string, max: 128}

  host:
    doc: Offers to run agents. It is repeated every second, and is answered by "hosting" or "refused".
    fields:
      protocol: int
      id: {type: string, min: 1, max: 128}
      agents: {type: list, of: {type: string, max: 128}, max: 4096, doc: Shell patterns. None means all that it may take.}
      borrow: {type: bool, doc: "It is a debugger: it takes an agent from the supervisor, and has no deadline."}
      children: {type: list, of: child, max: 4096}
      node: {type: node, optional: true}

  hosting:
    fields:
      agents: {type: list, of: string, doc: The names of its processes.}

  leave:
    doc: The host gives its agents back.

  planned-entry:
    fields:
      name: name
      agent: {type: string, doc: "Its first agent's name, for errors."}
      role: name
      external: bool
      command: {type: list, of: string}
      folder: {type: string, doc: Where its command runs.}
      origin: {type: string, doc: "\"file:line: \", or nothing."}
      count: {type: int, optional: true, doc: As in the scenario.}
      is_expected: {type: bool, doc: An event is still to add it.}
      may_spawn: {type: bool, doc: The world may make more of its agents.}
      agents: {type: int, doc: "How many it has now, or will be added with."}
      processes: {type: int, doc: In how many processes those live.}
      is_confined: {type: bool, default: false, doc: It has a budget or a sandbox.}
      is_sandboxed: {type: bool, default: false}
      seed: {type: int, default: 0, doc: For MUSTER_SEED.}

  resumed:
    doc: What a file of `run --checkpoint` holds beyond a snapshot.
    fields:
      is_fork: {type: bool, doc: "The run is another than the file's, and takes only its ticks and speed."}
      ticks: {type: int, optional: true}
      speed: real
      last_tick: {type: int, doc: To which its journal brings the run.}
      journal: {type: bytes, doc: As the run's folder holds one.}

  prepared:
    doc: What the environment program prints once it has checked a scenario, a snapshot or a trace.
    fields:
      scenario: {type: any, doc: With paths in place of files.}
      ontology: any
      world: name
      is_model: {type: bool, doc: Its world is in Python.}
      can_finish: {type: bool, doc: Its world may end a run.}
      score: {type: string, optional: true, doc: "As in its scenery, which is built only if this was asked for."}
      seed: int
      tick: int
      end_tick: {type: int, optional: true, doc: "Of a trace, or that at which a fork begins if this is the replay before it."}
      entries: {type: list, of: planned-entry, doc: "Those that have agents or may get some, and then those that events are still to add."}
      agents: {type: int, doc: How many there are now.}
      metrics: {type: any, doc: "At that tick, with nil for those that can only come later."}
      resumed: {type: resumed, optional: true}
      sources: {type: list, of: string, default: [], doc: "The files that the scenario was read from, which no sandbox shows."}
      checkpoint: bytes
