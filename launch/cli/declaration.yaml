# The format of a world's world.yaml; docs/commands.md explains it.
version: 1
c_prefix: declared_

concepts:
  flag:
    fields:
      name: {type: name, doc: Without dashes.}
      value: {type: string, min: 1, optional: true, doc: What the help calls its value. A switch has none.}
      help: string

  command:
    fields:
      summary: {type: string, min: 1}
      details: {type: string, optional: true}
      example: string
      flags: {type: list, of: flag, default: []}

  world:
    fields:
      version: {type: int, min: 1, max: 1}
      commands: {type: map, of: command, default: {}}
      formats: {type: map, of: {type: int, min: 1}, default: {}, doc: The newest version of each stored format.}
      default_scenario: {type: name, optional: true, doc: What launch/run.sh starts. At most one world has it.}
      examples: {type: map, of: string, default: {}, doc: By command. Each replaces the example in that command's help.}
