# The format of a scenario; docs/scenarios.md explains it.
version: 1

concepts:
  entry-budget:
    doc: For all of an entry's processes together, over the whole run.
    fields:
      cpu_s: {type: real, min: 0.01, max: 1.0e+9, optional: true}
      memory_mb: {type: real, min: 1, max: 1.0e+9, optional: true, doc: In units of 2^20 bytes.}
      wall_s: {type: real, min: 0.01, max: 1.0e+7, optional: true, doc: The longest wait for one turn or for joining.}

  agent-entry:
    fields:
      role: {type: name, lowercase: true}
      team: {type: name, lowercase: true, optional: true}
      count: {type: int, min: 0, max: 4000000, optional: true, doc: Makes NAME-1 to NAME-count.}
      fill: {type: bool, default: false, doc: "Without a count, takes the places that the world's settings leave open."}
      per_process: {type: any, default: 1, doc: "How many of its agents share a process: a number, or all."}
      command: {type: list, of: {type: string, max: 65536}, min: 1, max: 256, optional: true}
      folder: {type: string, min: 1, max: 4096, optional: true, doc: "Where its command runs, from the scenario's folder."}
      settings: {type: any, default: {}, live: true}
      external: {type: bool, default: false}
      deterministic: {type: bool, default: true}
      deadline: {type: real, min: 0.01, max: 1000000, optional: true, doc: The seconds that a turn may take.}
      added_at: {type: int, min: 0, optional: true, doc: The tick at which an add brought it. Only a run writes this.}
      sandbox: {type: bool, optional: true}
      hide: {type: list, of: {type: string, min: 1, max: 4096}, max: 4096, optional: true, doc: "More paths that its sandbox leaves out, from the scenario's folder."}
      budget: {type: entry-budget, optional: true}

  agent-program:
    doc: What plays one agent, in place of its entry's program.
    fields:
      command: {type: list, of: {type: string, max: 65536}, min: 1, max: 256}
      folder: {type: string, min: 1, max: 4096, optional: true}

  limits:
    fields:
      rounds: {type: int, min: 1, max: 1000, default: 16, doc: In one tick.}
      outbox: {type: int, min: 1, max: 1000000, default: 65536, doc: Messages from one turn.}
      mailbox: {type: int, min: 1, max: 1000000, default: 65536, doc: Messages that wait for one agent.}
      memory_bytes: {type: int, min: 1, max: 4000000, default: 1048576}
      agents: {type: int, min: 1, max: 4000000, default: 2000000, doc: At one time.}

  partition:
    doc: While it lasts, nothing passes between the isolated agents and the others.
    fields:
      from: {type: int, min: 0, default: 0}
      until: {type: int, min: 0, optional: true, doc: The first tick at which it has healed.}
      isolate: {type: list, of: {type: string, max: 128}, min: 1, max: 4096, doc: Agents and groups.}

  radio:
    fields:
      loss: {type: real, min: 0, max: 1, default: 0}
      delay_ticks: {type: int, min: 0, max: 1000000, default: 0}
      jitter_ticks: {type: int, min: 0, max: 1000000, default: 0}
      partitions: {type: list, of: partition, max: 256, default: []}

  match-rules:
    doc: Two entries play against each other.
    fields:
      sides: {type: list, of: name, min: 2, max: 2}
      mail_between_sides: {type: bool, default: false}

  injection:
    doc: A message from the user.
    fields:
      to: {type: string, max: 128}
      performative: {type: name, lowercase: true}
      subject: name
      content: {type: any, default: {}}
      conversation: {type: string, min: 1, max: 128, optional: true}
      protocol: {type: string, min: 1, max: 128, optional: true}
      reply_by: {type: int, min: 1, optional: true, doc: A tick.}

  event:
    doc: A change that a scenario plans or a command makes. It has one of kill, restart, remove, set, send and add.
    fields:
      tick: {type: int, min: 0}
      kill: {type: name, optional: true}
      restart: {type: name, optional: true}
      fresh: {type: bool, default: false}
      set: {type: any, optional: true, doc: A map from dotted paths to values.}
      send: {type: injection, optional: true}
      add: {type: map, of: agent-entry, min: 1, max: 4096, optional: true}
      ontologies: {type: list, of: file, max: 64, optional: true, doc: Those that an add brings.}
      remove: {type: name, optional: true}

  scenario:
    fields:
      version: {type: int, min: 1, max: 1}
      world: {type: name, lowercase: true}
      plugin: {type: string, min: 1, max: 4096, optional: true, doc: The shared library that holds the world.}
      seed: {type: int, default: 1}
      secret_seed: {type: bool, optional: true, doc: Agents get only one-way hashes of the seed.}
      tick_rate: {type: real, min: 0.001, max: 100000, optional: true}
      ontologies: {type: list, of: file, max: 64, default: []}
      limits: {type: limits, default: {}}
      radio: {type: radio, default: {}, live: true}
      match: {type: match-rules, optional: true}
      settings: {type: any, default: {}, live: true}
      agents: {type: map, of: agent-entry, max: 4096}
      events: {type: list, of: event, max: 10000, default: []}
      programs: {type: map, of: agent-program, max: 256, optional: true, doc: By the name of the agent.}
