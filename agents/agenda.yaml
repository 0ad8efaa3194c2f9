# What the agent library remembers for a role between turns. It is a part of the role's memory, so it outlives the
# process and `muster inspect` shows it.
version: 1
c_prefix: muster_

enums:
  agenda-stage: [asked, awarded]

concepts:
  agenda-alarm:
    fields:
      timer: name
      due: int
      every: {type: int, optional: true}

  agenda-request:
    fields:
      conversation: string
      receiver: string
      due: int
      sent: {type: int, default: 1, doc: "The messages that the agent has sent in this conversation, with the request."}

  agenda-offer:
    fields:
      bidder: name
      message: int
      content: any
      performative: {type: name, optional: true, doc: Absent for a proposal.}
      subject: {type: name, optional: true}

  agenda-call:
    doc: Gathers the proposals for a call or, if it has a stage, the results of a request or an award.
    fields:
      conversation: string
      subject: name
      task: any
      due: int
      awaited: {type: list, of: string, doc: "The bidders that have not answered, and groups whose members are unknown."}
      offers: {type: list, of: agenda-offer}
      timeout: {type: int, optional: true, doc: Ticks to wait for the result of the award.}
      stage: {type: agenda-stage, optional: true}
      receiver: {type: string, optional: true, doc: As addressed.}
      protocol: {type: string, optional: true}
      message: {type: int, optional: true, doc: "The id of the request or the award, once its receipt has come."}
      agreed: {type: list, of: name, optional: true}

  agenda-promise:
    doc: What it takes to answer a message in a later turn. A role keeps it in a field of its own.
    fields:
      to: name
      message: int
      conversation: {type: string, optional: true}
      protocol: {type: string, optional: true}

  agenda-subscriber:
    fields:
      name: name
      topic: name
      conversation: {type: string, optional: true}
      every: int
      next: {type: int, doc: The first tick at which it wants to hear again.}

  # A role's memory has this struct within it, so a built program relies on its size.
  agenda:
    fields:
      alarms: {type: list, of: agenda-alarm}
      requests: {type: list, of: agenda-request}
      calls: {type: list, of: agenda-call}
      subscribers: {type: list, of: agenda-subscriber}
      wake: {type: int, optional: true, doc: The tick that the role itself has asked for.}

  outside-entry:
    doc: An outside call. Its conversation is also its key.
    fields:
      conversation: string
      function: string
      argument: any

  outside-calls:
    doc: A field of its own, since programs that are built already have no room for more in their agenda.
    fields:
      open: {type: list, of: outside-entry}
