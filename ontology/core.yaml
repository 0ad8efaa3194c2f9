# The concepts of every deployment.
version: 1

enums:
  report-mode: [set, add]

concepts:
  reason:
    doc: Why something was refused, failed or was not understood. It also serves a bare answer, such as an agree.
    performatives: [refuse, failure, not-understood, reject-proposal, agree, inform, confirm, disconfirm, cancel]
    fields:
      text: {type: string, max: 1024, default: ""}
    example: {text: I am busy}

  ping:
    doc: Any agent, and the environment, answers a request with an inform of the same text.
    performatives: [request, inform]
    fields:
      text: {type: string, max: 65536, default: ""}
    example: {text: hello}

  subscription:
    doc: Asks the environment for a percept, which then arrives as an inform in the first round of a tick.
    performatives: [subscribe, cancel, agree]
    fields:
      topic: {type: name, doc: The concept to receive.}
      every: {type: int, min: 1, max: 1000000000, default: 1, doc: Ticks from one percept to the next.}
    example: {topic: neighbourhood}

  report:
    doc: A named number for the environment, which shows it among the metrics under "reports".
    performatives: [inform]
    fields:
      name: name
      value: real
      mode: {type: report-mode, default: set, doc: Whether the value replaces the number or is added to it.}
    example: {name: paths_planned, value: 1, mode: add}

  service:
    doc: A request enters the sender in the environment's directory as offering it, and a cancel takes it out.
    performatives: [request, cancel, agree]
    fields:
      name: name
    example: {name: translation}

  providers:
    doc: Asks the environment who offers a service. The answer lists those that are up, by name, with added agents last.
    performatives: [query-ref, inform]
    fields:
      service: name
      most: {type: int, min: 1, max: 65536, default: 65536, doc: The longest list that is wanted.}
      agents: {type: list, of: name, max: 65536, default: []}
    example: {service: translation}

  mail-receipt:
    doc: Asks the environment about the message that the sender has sent just before this one.
    performatives: [query-ref, inform]
    routine: true
    fields:
      tag: {type: string, max: 256, default: "", doc: It comes back as it was.}
      id: {type: int, min: 0, default: 0, doc: "That message's, or 0 if it was ill-typed or there is none."}
      agents: {type: list, of: name, max: 65536, default: [], doc: Those who should answer it.}
    example: {tag: first}

  outside-call:
    doc: Has the sender's process run slow or random code once. A call-result or a call-failure answers it.
    performatives: [request]
    fields:
      key: {type: string, min: 1, max: 256, doc: By which the agent finds the function and its arguments in its memory.}
      function: {type: string, max: 256, default: "", doc: "Its name, for those who watch."}
      waits: {type: bool, default: true, doc: The tick does not go on until the outcome is in.}
    example: {key: "1", function: ask_model}

  call-result:
    doc: What an outside call returned. Only the environment can send it.
    performatives: [inform]
    fields:
      key: {type: string, max: 256}
      value: {type: any, optional: true}
    example: {key: "1", value: A fair price}

  call-failure:
    doc: Why an outside call gave no result. Only the environment can send it.
    performatives: [failure]
    fields:
      key: {type: string, max: 256}
      type: {type: string, max: 256, default: "", doc: "The kind of failure, such as the class of an exception."}
      text: {type: string, max: 4096, default: ""}
    example: {key: "1", type: TimeoutError, text: timed out}

  learner-subscription:
    doc: Has the environment send the sender an observation at each step, if its world has a learning interface.
    performatives: [subscribe, cancel, agree]
    fields:
      ticks_per_step: {type: int, min: 1, max: 100000, optional: true, doc: Absent means the world's own.}
    example: {}

  learner-observation:
    doc: What a learner sees when it has a move.
    performatives: [inform]
    routine: true
    fields:
      values: {type: list, of: real, max: 65536}
      mask: {type: list, of: bool, max: 65536, default: [], doc: "For each choice, whether it makes sense now."}
    example: {values: [0.5, -1], mask: [true, false]}

  learner-action:
    doc: Answers an observation, and holds until the step is over. It has a choice or values, as the role's action does.
    performatives: [request]
    routine: true
    fields:
      choice: {type: int, min: 0, max: 65535, optional: true}
      values: {type: list, of: {type: real, min: -1, max: 1}, max: 65536, default: []}
    example: {choice: 0}
