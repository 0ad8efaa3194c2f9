# What the agent library remembers for a role between turns. It is a part of the role's memory, so it outlives the
# process and `muster inspect` shows it.
version: 1
c_prefix: muster_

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

  agenda-call:
    fields:
      conversation: string
      subject: name
      task: any
      due: int
      awaited: {type: list, of: string, doc: "The bidders that have not answered, and any groups."}
      offers: {type: list, of: agenda-offer}

  agenda-subscriber:
    fields:
      name: name
      topic: name
      conversation: {type: string, optional: true}
      every: int
      next: {type: int, doc: The first tick at which it wants to hear again.}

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
