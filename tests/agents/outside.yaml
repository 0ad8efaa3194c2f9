version: 1

concepts:
  echo-memory:
    fields:
      heard: {type: string, default: ""}
      calls: {type: outside-calls, optional: true}
