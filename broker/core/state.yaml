# What a snapshot holds. A change here needs a new SNAPSHOT_VERSION, and a way to read the earlier ones.
version: 1
c_prefix: saved_

enums:
  learner-stage: [idle, asked, holding]

concepts:
  learner:
    fields:
      ticks_per_step: {type: int, min: 1}
      stage: {type: learner-stage, doc: "Whether it has yet to answer an observation, or holds the action below."}
      choice: {type: int, min: 0, max: 65535}
      values: {type: list, of: {type: real, min: -1, max: 1}, max: 65536}

  subscription:
    fields:
      topic: name
      every: {type: int, min: 1, max: 1000000000}
      next: {type: int, min: 0, max: 2.0e+15}

  mail:
    doc: It has either `message` or `same_as`.
    fields:
      message: {type: bytes, optional: true}
      same_as: {type: int, min: 0, optional: true, doc: "An earlier `message` of the contents, counted from 0."}
      perishable: {type: bool, optional: true}
      size: {type: int, min: 0, max: 4294967295, optional: true, doc: "What the limits count, if that is more than its encoding."}

  agent:
    doc: One index of the roster. Whatever is absent is false or empty, unless it says otherwise.
    fields:
      name: {type: name, optional: true, doc: Needless for an agent that the run began with.}
      free: {type: bool, optional: true, doc: No agent has this index.}
      removed: {type: bool, optional: true}
      down: {type: bool, optional: true}
      first: {type: bool, optional: true}
      wake: {type: int, min: -1, optional: true, doc: Absent for never.}
      memory: {type: bytes, optional: true}
      mailbox: {type: list, of: mail, optional: true}
      subscriptions: {type: list, of: subscription, optional: true, doc: "Absent for just its role's percept, due now."}
      services: {type: list, of: name, max: 64, optional: true}
      learner: {type: learner, optional: true}

  delayed:
    fields:
      due: int
      sender: {type: name, optional: true, doc: Absent if it has been removed.}
      receiver: name
      message: {type: bytes, optional: true}
      same_as: {type: int, min: 0, optional: true, doc: As for mail.}
      size: {type: int, min: 0, max: 4294967295, optional: true, doc: As for mail.}

  call:
    doc: An outside call that is open.
    fields:
      id: {type: int, min: 1}
      ticket: int
      agent: name
      key: {type: string, min: 1, max: 256}
      function: {type: string, max: 256}
      conversation: {type: string, min: 1, max: 128, optional: true}
      waits: bool
      outcome: {type: bytes, doc: Empty until it is in.}

  calls:
    fields:
      made: {type: int, min: 1, max: 1.0e+18}
      failed: {type: int, min: 0, max: 1.0e+18}
      open: {type: list, of: call}

  state:
    fields:
      tick: {type: int, min: 0, max: 1.0e+15}
      round: {type: int, min: 0, max: 1.0e+15}
      messages: {type: int, min: 0, max: 1.0e+18}
      digest: int
      chain: int
      reports: {type: map, of: real, max: 1024}
      report_makers: {type: map, of: name, max: 1024, optional: true, doc: The sandboxed entries that first made reports.}
      ticks_waited: {type: list, of: {type: int, min: 0, max: 1.0e+18}, min: 2, max: 2, optional: true, doc: "For each side of a match, in the wait under way."}
      ticks_held_up: {type: list, of: {type: int, min: 0, max: 1.0e+18}, min: 2, max: 2, optional: true, doc: By each side of a match.}
      faults: {type: list, of: fault, max: 1000, default: []}
      contract_headers: {type: bool, optional: true, doc: Absent in a file from before the contract net had any.}
      ill_typed: {type: int, min: 0, max: 1.0e+18, default: 0}
      spawned: {type: map, of: {type: int, min: 1, max: 1.0e+18}, default: {}, doc: "By entry, the numbers used beyond its count."}
      indexes: {type: int, min: 0, max: 4000000, default: 0, doc: "How many the roster has, with the free ones."}
      delayed: {type: int, min: 0, default: 0, doc: How many messages are on the air.}
      calls: {type: calls, optional: true, doc: Absent if no outside call has been made.}
      agents: {type: map, of: agent, optional: true, doc: Versions 1 and 2 have these three in place of `contents`.}
      radio: {type: list, of: delayed, optional: true}
      world: {type: any, optional: true}

  following:
    doc: The trace that a replay or a fork follows, and how far it has come in that of the present tick.
    fields:
      trace: {type: string, optional: true, doc: Its absolute path.}
      is_fork: bool
      end_tick: {type: int, min: 0, doc: The trace's.}
      size: {type: int, min: 0, doc: "Of its file, by which another in its place is noticed; 0 if it may still grow."}
      changes: {type: int, min: 0, doc: This and the next two count what has been used of the tick's record.}
      messages: {type: int, min: 0}
      memories: {type: int, min: 0}
      parted_after: {type: int, optional: true, doc: "Once a fork differs, the last message before that."}
      replaced: {type: list, of: name, doc: "The entries and agents that the user has changed, so that they answer for themselves."}
      chosen: {type: list, of: string, doc: "The addresses of those that a caller of the engine plays, which do so too."}
      have_chosen_played: {type: bool, doc: "Before the fork as well, so their calls are the recorded ones."}
      has_new_world: {type: bool, doc: "Its plug-in is another, and so are the programs of its roles."}
      has_new_inputs: {type: bool, doc: "The seed or a setting is another, so no turn is the recorded one."}
      call: {type: int, optional: true, doc: The id of the call that is answered otherwise.}
      outcome: {type: bytes, doc: "That answer, encoded. Both go once it has been given."}
      began_after: {type: int, min: 0, doc: The last message before the fork.}
      stops_at: {type: int, optional: true, doc: The replay before a fork leaves it the commands of this tick.}

  snapshot:
    fields:
      scenario: {type: any, doc: "As it stands now, with the content of its files."}
      folder: {type: string, doc: Where its agents' own commands run.}
      state: state
      server: {type: any, optional: true, doc: In a checkpoint only.}
      following: {type: following, optional: true, doc: In a checkpoint of a replay or a fork only.}
      trusted: {type: bool, default: false, doc: "With `following`: --trust was given."}
      portable: {type: bool, default: false, doc: "Its paths are spelt from its file's folder, and are not absolute."}
      scripts: {type: list, of: string, default: [], doc: The words of its commands that name an interpreter's script.}
      contents:
        type: bytes
        optional: true
        doc: "All that grows with the run, one value after another: each `agent`, each `delayed`, and the world's state."

  wrapper:
    doc: The file itself.
    fields:
      format: string
      version: int
      made_by: string
      body: {type: bytes, doc: The encoded snapshot.}
      checksum: {type: int, doc: "XXH3-64 of made_by, seeded with any version from 3 on, and then of the body."}
      seal: {type: bytes, optional: true, doc: Of the body.}
