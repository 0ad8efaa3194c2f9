# The world and the role with which Muster is measured.
version: 1

enums:
  exercise: [echo, sleep, pour, ping]

concepts:
  packet:
    doc: Its content takes about 100 bytes on the wire.
    performatives: [inform, request]
    routine: true
    fields:
      number: {type: int, min: 0}
      at: vec3
      text: {type: string, max: 64}

  treadmill:
    doc: The world's settings, its state and its metrics.
    fields:
      received: {type: int, min: 0, default: 0}

  runner-settings:
    fields:
      exercise: {type: exercise, default: echo}
      partner: {type: name, default: nobody}
      burst: {type: int, min: 1, default: 1, doc: The packets that it pours in a tick.}
      built_in: {type: bool, default: false, doc: "It sends the world's packets, in place of a user's parcels."}
