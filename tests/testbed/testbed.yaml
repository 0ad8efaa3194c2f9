# The world of the platform's own tests. It has a little of all that a world can have, and starts fast.
version: 1

enums:
  gait: [steady, halting]

concepts:
  task-setting:
    fields:
      team: name
      at: {type: vec2, doc: Where it lies first. Once it is done it moves to a random place.}

  testbed-settings:
    fields:
      radius: {type: real, min: 1, max: 1000, default: 50, doc: Half the side of the square field.}
      map: {type: file, optional: true, doc: Any file. Its size is a metric.}
      tasks: {type: map, of: task-setting, max: 64, default: {}}
      speed: {type: real, min: 0.001, max: 10000, default: 30, live: true, doc: In metres a second.}
      spread: {type: real, min: 0, max: 360, default: 60, live: true, doc: "How far a runner veers, in degrees."}
      gait: {type: gait, default: steady, doc: A halting runner takes strides of random length.}
      review_s: {type: real, min: 0, max: 3600, default: 0.2, live: true, doc: From one look at the tasks to the next.}

  sight:
    doc: A runner's percept.
    performatives: [inform]
    routine: true
    fields:
      at: vec2
      target: {type: vec2, optional: true, doc: Where its task lies.}

  move:
    doc: Moves the sender for one tick.
    performatives: [request]
    routine: true
    fields:
      by: {type: vec2, doc: As a share of the speed.}

  task:
    performatives: [cfp, accept-proposal]
    fields:
      name: name
      team: name
      at: vec2
      owner: {type: name, optional: true}

  tasks:
    doc: The environment informs whoever requests them of its team's tasks.
    performatives: [request, inform]
    fields:
      tasks: {type: list, of: task, max: 64, default: []}

  bid:
    doc: A runner proposes it, and the steward informs the user of the one that won.
    performatives: [propose, inform]
    fields:
      task: name
      distance: {type: real, min: 0}

  claim:
    doc: The winner of an auction requests it from the environment.
    performatives: [request, agree]
    fields:
      task: name

  body:
    fields:
      at: vec2
      stride: {type: vec2, doc: What it has asked for in this tick.}
      walked: vec2
      is_down: bool

  job:
    fields:
      at: vec2
      owner: {type: int, min: -1, doc: "An agent's number, or -1."}
      claims: {type: int, min: 0}
      done: {type: int, min: 0}

  testbed-state:
    fields:
      bodies: {type: list, of: body, doc: One for each agent.}
      jobs: {type: list, of: job, doc: One for each task.}

  tally:
    fields:
      claims: int
      done: int

  testbed-metrics:
    fields:
      claims: int
      done: int
      teams: {type: map, of: tally}
      leader: {type: string, optional: true, doc: "The team that has done the most tasks, unless none is done."}
      progress: {type: real, doc: The sum of the agents' distances from where they started.}
      map_bytes: {type: int, optional: true}
