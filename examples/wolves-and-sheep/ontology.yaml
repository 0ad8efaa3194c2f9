# The settings and the messages of wolves and sheep. README.md has the rules.
version: 1
c_prefix: pasture_

enums:
  way: [north, north-east, east, south-east, south, south-west, west, north-west]

concepts:
  settings:
    fields:
      side: {type: int, min: 2, max: 4096, default: 25, doc: Of the square grid.}
      regrowth: {type: int, min: 1, max: 1000000, default: 20, live: true, doc: Ticks until eaten grass has grown.}
      sheep_gain: {type: int, min: 1, max: 1000000, default: 5, live: true, doc: The energy in a cell's grass.}
      wolf_gain: {type: int, min: 1, max: 1000000, default: 13, live: true, doc: The energy in a sheep.}
      sheep_breeding: {type: real, min: 0, max: 1, default: 0.2, live: true, doc: The chance to breed in a tick.}
      wolf_breeding: {type: real, min: 0, max: 1, default: 0.1, live: true}

  surroundings:
    doc: An animal's percept.
    performatives: [inform]
    routine: true
    fields:
      energy: real
      ways: {type: list, of: way, min: 1, max: 8, doc: Those that stay on the grid.}
    example: {energy: 4.5, ways: [north, north-east, east]}

  patch:
    fields:
      on_grid: bool
      grass: {type: bool, doc: Whether it is grown.}
      sheep: {type: int, min: 0}
      wolves: {type: int, min: 0}

  view:
    doc: A percept for an animal that subscribes to it. The shipped ones do not.
    performatives: [inform]
    routine: true
    fields:
      patches:
        {type: list, of: patch, max: 25, default: [], doc: "5 by 5 around it, row by row from the south-west."}

  move:
    doc: Takes the sender to the next cell at once, where it eats, and may starve or breed. It can move once in a tick.
    performatives: [request]
    routine: true
    fields:
      way: way
    example: {way: north}
