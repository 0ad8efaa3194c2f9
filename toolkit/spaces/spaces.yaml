# What the toolkit's spaces save. A world puts one of these in its state for each space; docs/spaces.md shows how.
version: 1
c_prefix: muster_

concepts:
  saved-occupants:
    doc: Who is in which cell, or on which node. Both lists have an item for each occupant, and -1 means none.
    fields:
      places: {type: list, of: int}
      next: {type: list, of: int, doc: The occupant of the same place that arrived just before it.}

  saved-layer:
    fields:
      name: name
      values: {type: list, of: real, doc: Row after row.}

  saved-grid:
    fields:
      width: int
      height: int
      occupants: {type: saved-occupants, doc: The place of a cell is y * width + x.}
      layers: {type: list, of: saved-layer}

  saved-plane:
    doc: Both lists have an item for each occupant. The buckets and the slots fix the order of a search's results.
    fields:
      columns: {type: int, doc: Of buckets.}
      rows: int
      positions: {type: list, of: vec2}
      slots: {type: list, of: int, doc: "Where it is within its bucket, or -1 if it is not on the plane."}

  saved-network:
    fields:
      links: {type: list, of: {type: list, of: int}, doc: "For each node, the nodes that an edge joins it to."}
      positions: {type: list, of: vec2, doc: "For each node, or empty."}
      occupants: saved-occupants
