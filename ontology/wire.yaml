# The frames between the broker and an agent; docs/protocol.md tells when each is sent. On the wire a frame is a map
# of its fields, with one more key, "frame", that holds its name.
version: 1
c_prefix: wire_

concepts:
  hello:
    fields:
      protocol: int
      name: {type: string, min: 1, max: 128, doc: "An agent's, or that of a process which hosts several."}
      token: {type: string, min: 1, max: 128}
      pid: {type: int, min: 0, max: 2147483647, default: 0, doc: Only shown by "muster ps".}
      can_host: {type: bool, default: false, doc: It understands "turns".}

  teammate:
    fields:
      name: name
      role: name

  welcome:
    doc: The agent's configuration. It comes again whenever a setting, the team or a shared process's list changes.
    fields:
      protocol: int
      name: string
      agents: {type: list, of: name, optional: true, doc: "For a process that hosts several, which share all the rest."}
      role: name
      team: {type: name, optional: true}
      teammates: {type: list, of: teammate, doc: "In the order of their names, without the one called name."}
      world: name
      tick_rate: {type: real, doc: Ticks in a second of the world's time.}
      settings: {type: any, doc: The world's settings.}
      own_settings: {type: any, doc: The settings in the agent's entry of the scenario.}

  incoming:
    doc: One message of an inbox.
    fields:
      id: int
      tick: int
      round: int
      performative: name
      sender: name
      receiver: string
      conversation: {type: string, optional: true}
      in_reply_to: {type: int, optional: true}
      subject: name
      content: any
      protocol: {type: string, optional: true}
      reply_by: {type: int, optional: true}

  turn:
    fields:
      epoch: int
      tick: int
      round: int
      seed: {type: int, doc: "The key of this turn's random numbers: its lowest 53 bits, which a double holds."}
      seed_high: {type: int, default: 0, doc: The bits above those.}
      first: {type: bool, doc: "The agent's first turn, or its first after a fresh restart."}
      inbox: {type: list, of: incoming}
      memory: {type: any, optional: true, doc: Replaces the agent's own copy.}
      restarted: {type: bool, default: false, doc: A hosted agent is to start as if in a new process.}

  turns:
    doc: For a process that hosts several agents.
    fields:
      agents: {type: list, of: int, doc: Places in the list of the welcome.}
      frames: {type: list, of: bytes, doc: An encoded turn for each.}

  answers:
    fields:
      agents: {type: list, of: {type: int, min: 0, max: 3999999}, max: 4000000}
      frames: {type: list, of: bytes, max: 4000000, doc: An encoded done for each.}

  outgoing:
    doc: One message of an outbox.
    fields:
      performative: name
      receiver: {type: string, max: 128}
      subject: name
      content: {type: any, default: {}}
      conversation: {type: string, min: 1, max: 128, optional: true}
      in_reply_to: {type: int, min: 1, optional: true}
      sender: {type: string, max: 128, optional: true, doc: "If given, it must be the agent's own name."}
      protocol: {type: string, min: 1, max: 128, optional: true}
      reply_by: {type: int, min: 1, optional: true, doc: A tick.}

  done:
    fields:
      epoch: int
      tick: int
      round: int
      outbox: {type: any, default: [], doc: A list of outgoing messages. Each is checked by itself.}
      memory: {type: any, optional: true, doc: A map. Absent means unchanged.}
      wake: {type: int, min: -1, optional: true, doc: "The tick of its next turn, or -1 for none. Absent means unchanged."}

  call:
    doc: Has the process run an outside call, unless it knows the ticket. Then it sends the outcome, also again.
    fields:
      id: int
      ticket: string
      agent: {type: int, min: 0, doc: "Its place in the list of the welcome, or 0."}
      key: string
      function: string
      memory: {type: any, doc: "The agent's, as the broker has it. It does not replace the process's own copy."}

  outcome:
    fields:
      id: int
      ticket: string
      value: {type: any, optional: true}
      type: {type: string, optional: true}
      text: {type: string, optional: true, doc: There only if the call has failed.}

  settled:
    doc: The outcome has been journaled or is no longer wanted, so the process forgets the ticket.
    fields:
      ticket: string

  identify:
    doc: The broker does not know this connection. The agent says hello.

  describe:
    doc: Asks for the ontology. An agent may send it before its hello.

  ontology:
    fields:
      concepts: {type: any, doc: As "muster ontology --json" lists them.}

  refused:
    fields:
      reason: string
      fatal: {type: bool, default: false, doc: Trying again will not help.}

  bye:
    doc: The run is over.
