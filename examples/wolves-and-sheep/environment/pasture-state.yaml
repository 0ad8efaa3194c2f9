# What the world saves and measures.
version: 1
c_prefix: pasture_

concepts:
  state:
    doc: Both lists have an item for each index that an animal has had.
    fields:
      grid: {type: saved-grid, doc: Its one layer has the ticks until each cell's grass has grown.}
      energies: {type: list, of: {type: real, min: 0, max: 1.0e+300}}
      has_moved: {type: list, of: bool, doc: In this tick.}
      births: {type: int, min: 0, max: 1.0e+18}

  metrics:
    fields:
      sheep: int
      wolves: int
      grass: {type: int, doc: The cells where it is grown.}
      births: {type: int, doc: Since the start.}
