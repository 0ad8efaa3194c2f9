# One field of every kind.
version: 1

enums:
  shade: [light, dark]

concepts:
  part:
    fields:
      size: {type: int, min: 1, max: 9}

  specimen:
    performatives: [inform]
    fields:
      flag: {type: bool, default: true}
      weight: {type: real, min: 0, max: 1, default: 0.5}
      label: {type: string, max: 4, optional: true}
      who: {type: name, lowercase: true, optional: true}
      shade: {type: shade, default: dark}
      at: {type: vec3, optional: true}
      parts: {type: list, of: part, max: 2, optional: true}
      scores: {type: map, of: int, optional: true}
      extra: {type: any, optional: true}
      spot: {type: vec2, optional: true}
      blob: {type: bytes, max: 3, optional: true}
      source: {type: file, optional: true}

  nothing: {}

  switches:
    fields:
      first: bool
      second: {type: bool, optional: true}
      third: bool

  # Its struct has padding of every length.
  padded:
    fields:
      lit: bool
      empty: nothing
      switches: {type: switches, optional: true}
      shade: shade
      tint: {type: shade, optional: true}
      weight: real
      rows: {type: list, of: {type: list, of: switches}, default: []}
      gaps: {type: map, of: nothing, default: {}}
      note: {type: any, default: [1, x]}
      last: bool

  sample:
    fields:
      at: vec2
      to: vec3
      part: part
      share: {type: real, min: -1, max: 3}

  # Lists that are nothing but numbers.
  series:
    fields:
      samples: {type: list, of: sample, default: []}
      counts: {type: list, of: int, default: []}
      specimens: {type: map, of: specimen, default: {}}
