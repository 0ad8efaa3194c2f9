# The benchmark's scenarios list this under `ontologies`, so the broker knows it only as a user's concept.
version: 1

concepts:
  parcel:
    doc: The same as the world's packet.
    performatives: [inform, request]
    routine: true
    fields:
      number: {type: int, min: 0}
      at: vec3
      text: {type: string, max: 64}
