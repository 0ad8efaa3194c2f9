version: 1

enums:
  temper: [calm, cross]

concepts:
  creature-habits:
    fields:
      every: {type: int, default: 1}
      colour: {type: int, default: 0}
      label: {type: string, default: none}
      temper: {type: temper, default: calm}
