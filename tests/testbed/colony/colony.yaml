# The world in which the platform's tests have agents born and removed. An agent divides at a given age, which the
# world does in handle(), and dies at another, in step(). So its population has a closed form.
version: 1

enums:
  vice: [none, crash, abort, exit, loop, count, print, misuse, yield]

concepts:
  colony-settings:
    fields:
      divide_at: {type: int, min: 0, default: 2, live: true, doc: "The age at which an agent asks for offspring; 0 for never."}
      litter: {type: int, min: 0, default: 1, live: true, doc: How many it gets.}
      lifespan: {type: int, min: 0, default: 3, live: true, doc: "The age at which step() removes it; 0 for never."}
      eats: {type: bool, default: false, doc: "An agent that divides also has its neighbour removed if that is older, in handle()."}
      sown: {type: name, optional: true, doc: An entry of which step() spawns one agent each tick.}
      fail_at: {type: int, optional: true, doc: The tick in which step() fails the run.}
      crash_at: {type: int, optional: true, doc: The tick in which step() crashes.}

  cell-settings:
    fields:
      talks: {type: bool, default: true, doc: It greets the neighbour that the world names.}
      logs: {type: bool, default: false, doc: It logs its first turn.}
      vice: {type: vice, default: none, doc: How it misbehaves.}
      vice_at: {type: int, default: 3, doc: From this tick on.}
      only_loaded: {type: bool, default: false, doc: In a process it behaves.}

  cell-memory:
    fields:
      sum: {type: int, default: 0, doc: "A hash of its name, its team's size, its mail and its random numbers."}

  pulse:
    doc: An agent's percept.
    performatives: [inform]
    routine: true
    fields:
      age: {type: int, doc: 1 in its first tick.}
      neighbour: {type: name, optional: true}

  division:
    performatives: [request]

  hail:
    performatives: [inform]
    fields:
      sum: int

  colony-metrics:
    fields:
      population: int
      births: int
      deaths: int

  colony-state:
    fields:
      ages: {type: list, of: int, doc: "For each index: 0 if no agent lives there, or else the age in the next tick."}
      births: int
      deaths: int
