version: 1
enums:
  mood: [calm, wild]
concepts:
  source:
    fields:
      who: {type: name, default: nobody}
      at: {type: vec3, optional: true}
  rumour:
    doc: Hearsay.
    performatives: [inform, query-ref]
    fields:
      text: {type: string, max: 40}
      mood: {type: mood, default: calm}
      trust: {type: real, min: 0, max: 1, default: 0.5}
      sources: {type: list, of: source, max: 4, default: [{}]}
      counts: {type: map, of: {type: list, of: int, min: 2}, optional: true}
      proof: {type: bytes, optional: true}
      extra: {type: any, optional: true}
