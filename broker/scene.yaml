# How a world describes itself to people. docs/viewer.md shows how each part is drawn. Lengths are in the world's unit,
# and a colour is 0xRRGGBB.
version: 1

enums:
  shape: [sphere, box, cylinder, cone, diamond, ring, figure, flag]
  up-axis: [y, z, minus-z]

concepts:
  look:
    doc: How an entity is drawn. A sphere is centred on its position, and any other shape stands on it.
    fields:
      shape: {type: shape, default: sphere}
      size: {type: vec3, doc: "Length along its heading, width and height."}
      colour: {type: int, min: 0, max: 16777215, optional: true, doc: Absent means its team's.}
      labelled: {type: bool, default: false, doc: Whether its name shows even when it is not selected.}

  entity:
    doc: A trace holds each one at each tick, so what never changes belongs in the scenery.
    fields:
      name: string
      kind: name
      position: vec3
      team: {type: name, optional: true}
      details: {type: any, default: {}, doc: A map of whatever else there is to say.}
      look: {type: look, optional: true, doc: In place of its kind's.}
      heading: {type: vec3, optional: true, doc: The direction that it faces. Absent means the way it moves.}
      gauge: {type: real, min: 0, max: 1, optional: true, doc: "A share, such as health, shown as a bar."}
      faded: {type: bool, optional: true, doc: Out of play.}
      path: {type: list, of: vec3, optional: true, doc: Where it will go from its position.}
      link: {type: string, optional: true, doc: "An entity that it is tied to, or rides on if both are in one place."}

  scene:
    fields:
      entities: {type: list, of: entity}

  mesh:
    fields:
      points: {type: list, of: vec3}
      triangles: {type: list, of: {type: int, min: 0}, default: [], doc: Three indexes into the points for each.}
      lines: {type: list, of: {type: int, min: 0}, default: [], doc: Two indexes into the points for each.}
      boxes: {type: list, of: {type: int, min: 0}, default: [], doc: Two indexes of opposite corners for each.}
      colour: {type: int, min: 0, max: 16777215, optional: true}

  scenery:
    doc: What stays the same throughout a run.
    fields:
      up: {type: up-axis, default: y}
      meshes: {type: list, of: mesh, default: []}
      looks: {type: map, of: look, default: {}, doc: By kind of entity.}
      score: {type: string, optional: true, doc: 'A path into the metrics with "*" for each side: teams.*.goals.'}
