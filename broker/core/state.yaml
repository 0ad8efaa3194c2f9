# What a snapshot holds. A change here needs a new SNAPSHOT_VERSION, and a way to read the earlier ones.
version: 1
c_prefix: saved_

concepts:
  subscription:
    fields:
      topic: name
      every: {type: int, min: 1, max: 1000000000}
      next: {type: int, min: 0, max: 2.0e+15}

  mail:
    fields:
      message: bytes
      perishable: bool

  agent:
    fields:
      down: bool
      first: bool
      wake: {type: int, min: -1}
      memory: bytes
      mailbox: {type: list, of: mail}
      subscriptions: {type: list, of: subscription}
      services: {type: list, of: name, max: 64, default: []}
      index: {type: int, min: 0, max: 4000000, optional: true, doc: Absent if it follows the last one's.}
      removed: {type: bool, optional: true}

  delayed:
    fields:
      due: int
      sender: {type: name, optional: true, doc: Absent if it has been removed.}
      receiver: name
      message: bytes

  state:
    fields:
      tick: {type: int, min: 0, max: 1.0e+15}
      round: {type: int, min: 0, max: 1.0e+15}
      messages: {type: int, min: 0, max: 1.0e+18}
      digest: int
      chain: int
      reports: {type: map, of: real, max: 1024}
      agents: {type: map, of: agent}
      radio: {type: list, of: delayed}
      world: any
      faults: {type: list, of: fault, max: 1000, default: []}
      ill_typed: {type: int, min: 0, max: 1.0e+18, default: 0}
      spawned: {type: map, of: {type: int, min: 1, max: 1.0e+18}, default: {}, doc: "By entry, the numbers used beyond its count."}
      indexes: {type: int, min: 0, max: 4000000, optional: true, doc: "How many the roster has, with the free ones."}

  snapshot:
    fields:
      scenario: {type: any, doc: "As it stands now, with the content of its files."}
      folder: {type: string, doc: Where its agents' own commands run.}
      state: state
      server: {type: any, optional: true, doc: In a checkpoint only.}
      trusted: {type: bool, default: false, doc: "In the checkpoint that begins a replay only: --trust was given."}
      portable: {type: bool, default: false, doc: "Its paths are spelt from its file's folder, and are not absolute."}
      scripts: {type: list, of: string, default: [], doc: The words of its commands that name an interpreter's script.}

  wrapper:
    doc: The file itself.
    fields:
      format: string
      version: int
      made_by: string
      checksum: {type: int, doc: "XXH3-64 of made_by, seeded with any version from 3 on, and then of the body."}
      body: {type: bytes, doc: The encoded snapshot.}
      seal: {type: bytes, optional: true, doc: Of the body.}
