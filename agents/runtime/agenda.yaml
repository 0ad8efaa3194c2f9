# What the agent library remembers for a role between turns. It is a part of the role's memory, so it outlives the
# process and `muster inspect` shows it.
version: 1
c_prefix: muster_

concepts:
  alarm:
    fields:
      timer: name
      due: int
      every: {type: int, optional: true}

  open-request:
    fields:
      conversation: string
      receiver: string
      due: int

  offer:
    fields:
      bidder: name
      message: int
      content: any

  open-call:
    fields:
      conversation: string
      subject: name
      task: any
      due: int
      awaited: {type: list, of: name, doc: The bidders that have not answered.}
      offers: {type: list, of: offer}

  subscriber:
    fields:
      name: name
      topic: name
      conversation: {type: string, optional: true}
      every: int
      next: {type: int, doc: The first tick at which it wants to hear again.}

  agenda:
    fields:
      alarms: {type: list, of: alarm}
      requests: {type: list, of: open-request}
      calls: {type: list, of: open-call}
      subscribers: {type: list, of: subscriber}
      wake: {type: int, optional: true, doc: The tick that the role itself has asked for.}
