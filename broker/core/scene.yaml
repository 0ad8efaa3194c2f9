# How a world describes itself to people. docs/scenes.md shows how each part is drawn. Lengths are in the world's unit,
# and a colour is 0xRRGGBB.
version: 1

enums:
  shape: [sphere, box, cylinder, cone, diamond, ring, figure, flag]
  up-axis: [y, z, minus-z]
  gesture: [aim, drag]

concepts:
  look:
    doc: >-
      How an entity is drawn. A sphere is centred on its position, and any other shape stands on it. In a flat world, a
      box, a cone, a diamond or a ring without height is a plain mark, of which there can be a crowd.
    fields:
      shape: {type: shape, default: sphere}
      size: {type: vec3, doc: "Length along its heading, width and height."}
      colour: {type: int, min: 0, max: 16777215, optional: true, doc: Absent means its team's.}
      labelled: {type: bool, default: false, doc: Whether its name shows even when it is not selected.}

  moment:
    doc: Something that happened between two ticks, such as a contact. A slow replay passes through it.
    fields:
      tick: {type: real, doc: "Exactly when. 41.25 is a quarter of the way from the scene of tick 41 to that of 42."}
      label: {type: string, doc: "What happened, in a few words."}
      places: {type: map, of: vec3, doc: "By name, the position at that time of each entity that took part."}

  raster:
    doc: >-
      A rectangle of coloured cells on the ground, whose first corner is the entity's position. A row runs along the
      first ground axis, and the rows follow each other along the second.
    fields:
      size: {type: vec2, doc: Of the whole rectangle.}
      columns: {type: int, min: 1, max: 4096}
      rows: {type: int, min: 1, max: 4096}
      cells: {type: bytes, doc: "A byte for each, row after row: 0 is the first colour, and 255 the last."}
      colours: {type: list, of: {type: int, min: 0, max: 16777215}, min: 2, max: 256, doc: Evenly spaced and blended.}
      min: {type: real, doc: "The value that 0 stands for, in the legend."}
      max: {type: real, doc: The value that 255 stands for.}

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
      fixture: {type: bool, optional: true, doc: "Scenery that a live setting can change: in view, but in no list."}
      outline: {type: list, of: vec3, optional: true, doc: "A line through these points, drawn in place of its shape."}
      levels: {type: map, of: real, optional: true, doc: "By name, quantities that the scenery's chart follows."}
      up: {type: vec3, optional: true, doc: "Away from its own ground. A flat camera that follows it turns to match."}
      overlay: {type: string, optional: true, doc: It shows only while the overlay of this name is switched on.}
      moment: {type: moment, optional: true, doc: It only marks where this happened. Its name is never used again.}
      raster: {type: raster, optional: true, doc: Drawn in place of its shape.}
      segments: {type: list, of: vec3, optional: true, doc: "Thin lines, each of two points, in place of its shape."}
      label: {type: string, optional: true, doc: "Its entry in the legend, in place of its team and kind."}
      place:
        type: any
        optional: true
        doc: "Where it really is, if its position is only where it is drawn: [x, y], a node's number, or [] for nowhere."
      hidden: {type: bool, optional: true, doc: "It is not drawn, and is there for its details."}

  scene:
    fields:
      entities: {type: list, of: entity}

  offer:
    doc: >-
      What a person may do now. The gesture yields two numbers, which go as a message from the user. `aim` yields a
      direction along the ground, in degrees from the first ground axis towards the second (x to y when z is up), and
      a strength. `drag` yields the two ground coordinates of a point.
    fields:
      gesture: gesture
      entity: {type: string, doc: The one that is aimed or dragged.}
      label: {type: string, doc: "A prompt, in a few words."}
      to: {type: string, doc: The message's receiver.}
      performative: name
      subject: name
      fields: {type: list, of: name, min: 2, max: 2, doc: The content's keys for the two numbers.}
      min: {type: real, optional: true, doc: "For aim, the least strength."}
      max: {type: real, optional: true, doc: "For aim, the greatest strength."}
      region: {type: list, of: vec3, optional: true, doc: "For drag, the corners of the convex area to stay within."}

  dial:
    doc: A live setting that an editor lists. To change it, set its path to a new text, as a string.
    fields:
      path: {type: string, doc: As `muster set` takes it. A new last part adds a setting beside this one.}
      text: {type: string, doc: As it is written now.}
      value: {type: real, optional: true, doc: "What the text comes to now, if that is one number."}
      depends_on: {type: list, of: string, default: [], doc: The names that the text uses.}
      unused: {type: bool, default: false, doc: "Nothing that bears on the run reads it, so it has no effect."}
      removable: {type: bool, default: false, doc: Setting it to null takes it away.}

  lever:
    doc: One number of a pad's message. A key is named as a browser's KeyboardEvent.code names it.
    fields:
      field: {type: name, doc: The content's key.}
      label: string
      more: {type: list, of: string, default: [], doc: Keys that make it 1 while they are held.}
      less: {type: list, of: string, default: [], doc: Keys that make it -1.}
      axis: {type: int, min: 0, max: 15, optional: true, doc: An axis of a standard gamepad.}
      inverted: {type: bool, default: false, doc: Whether the axis counts the other way.}
      button: {type: int, min: 0, max: 31, optional: true, doc: A button of a standard gamepad that makes it 1.}
      click: {type: bool, default: false, doc: Whether the main mouse button makes it 1 while it is held.}
      turns: {type: bool, default: false, doc: It turns what the pointer points. A mouse at rest then gives way to it.}

  pad:
    doc: >-
      Steering that lasts. Whenever one of its numbers changes, all go as one message from the user. Each lever's is
      from -1 to 1.
    fields:
      entity: {type: string, doc: The one that is steered.}
      to: {type: string, doc: The message's receiver.}
      performative: name
      subject: name
      levers: {type: list, of: lever, max: 32}
      pointer: {type: name, optional: true, doc: "The key for the direction, as an aim's, that mouse or right stick shows."}
      direction: {type: real, optional: true, doc: "Where it points now, in the pointer's degrees."}
      awaited: {type: bool, default: false, doc: "The game waits for its first message, which says that the person is ready."}
      out: {type: string, optional: true, doc: "Why it can no longer be steered, as a sentence for the person."}

  controls:
    doc: What a person can do to a live run. A status has these keys if the world has any; a trace has none.
    fields:
      offers: {type: list, of: offer, default: []}
      dials: {type: list, of: dial, default: []}
      pads: {type: list, of: pad, default: []}

  chart:
    doc: How the entities' levels are shown, as bars beside each and as lines over time.
    fields:
      title: string
      min: real
      max: real
      guides: {type: list, of: real, default: [], doc: "Values that get a line of their own, such as thresholds."}

  caption:
    doc: A few words under the score. They are read from the metrics, or else from the latest message of a subject.
    fields:
      text: {type: string, doc: "Each {PATH} in it stands for the value at that dotted path."}
      when: {type: string, optional: true, doc: "A path. Nothing shows while its value is absent, false, 0 or empty."}
      subject: {type: name, optional: true}
      sender: {type: string, optional: true, doc: Only this one's messages count.}

  mesh:
    fields:
      points: {type: list, of: vec3}
      triangles: {type: list, of: {type: int, min: 0}, default: [], doc: Three indexes into the points for each.}
      lines: {type: list, of: {type: int, min: 0}, default: [], doc: Two indexes into the points for each.}
      boxes: {type: list, of: {type: int, min: 0}, default: [], doc: Two indexes of opposite corners for each.}
      colour: {type: int, min: 0, max: 16777215, optional: true}
      overlay: {type: name, optional: true, doc: As an entity's.}

  scenery:
    doc: What stays the same throughout a run.
    fields:
      up: {type: up-axis, default: y}
      meshes: {type: list, of: mesh, default: []}
      looks: {type: map, of: look, default: {}, doc: By kind of entity.}
      score: {type: string, optional: true, doc: 'A path into the metrics with "*" for each side: teams.*.goals.'}
      flat: {type: bool, default: false, doc: "The world is a plane seen from above: the camera pans, rotates and zooms."}
      chart: {type: chart, optional: true}
      other_look: {type: look, optional: true, doc: For a kind that is not among the looks.}
      captions: {type: list, of: caption, max: 8, optional: true}
      legend: {type: bool, optional: true, doc: "Shows what the colours mean, and gives each kind without one its own."}
      events:
        type: map
        of: string
        optional: true
        doc: By name, a path like the score's. Each change of its numbers is marked on the timeline. Absent means the score.
      colour_names:
        type: map
        of: {type: int, min: 0, max: 16777215}
        optional: true
        doc: By what it means, a colour that entities have. The legend lists them under that name.
