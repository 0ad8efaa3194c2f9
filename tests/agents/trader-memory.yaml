version: 1

concepts:
  trader-settings:
    fields:
      rate: {type: int, default: 0, doc: Its price for a job of size 1. At 0 it refuses.}

  trader-memory:
    fields:
      history: {type: string, doc: "What has happened to it, each with its tick."}
      agenda: {type: agenda, optional: true}
      promise: {type: agenda-promise, optional: true}
