# How a world describes itself to people.
version: 1

concepts:
  entity:
    fields:
      name: string
      kind: name
      position: vec3
      team: {type: name, optional: true}
      details: {type: any, default: {}, doc: A map of whatever else there is to say.}

  scene:
    fields:
      entities: {type: list, of: entity}
