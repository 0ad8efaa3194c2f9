# The goal game's settings and messages; worlds/goal-game/README.md has the rules. Waypoints are the map's, from 0.
version: 1

enums:
  goal-type: [roam, carry, spawn, heal, revive]

concepts:
  goal-setting:
    doc: One goal of the scenario.
    fields:
      type: goal-type
      team: {type: name, lowercase: true, doc: The team that has it first.}
      priority: {type: int, min: 0, max: 1000000, default: 1, live: true, doc: Soldiers prefer a higher one.}
      at: {type: vec3, optional: true, doc: "Where the payload, the spawn or the first roam point lies."}
      to: {type: vec3, optional: true, doc: Where the payload of a carry goal goes first.}
      respawn_s: {type: real, min: 0, max: 1000000, default: 10, live: true, doc: From one wave of a spawn to the next.}

  combat-settings:
    fields:
      enabled: {type: bool, default: false, doc: Whether soldiers can attack.}
      range: {type: real, min: 0, max: 1000000000, default: 12, doc: In metres.}
      damage_per_s: {type: real, min: 0, max: 1000000, default: 15, doc: Health that one attacker takes in a second.}
      sight_detour: {type: real, min: 1, max: 1000, default: 1.5, doc: A way this much longer than a line blocks sight.}

  care-settings:
    fields:
      range: {type: real, min: 0, max: 1000000000, default: 4, doc: "In metres, from a medic to its patient."}
      heal_per_s: {type: real, min: 0, max: 1000000, default: 25, doc: Health that a medic gives in a second.}
      heal_below: {type: real, min: 0, max: 1, default: 0.5, doc: A soldier under this share of health needs healing.}
      revive_to: {type: real, min: 0.001, max: 1, default: 0.6, doc: The share of health that a medic revives to.}

  goal-game-settings:
    fields:
      map: {type: file, doc: A Wavefront OBJ file or a Moving AI grid.}
      scenery: {type: file, optional: true, doc: A Wavefront OBJ file whose faces the viewer draws.}
      snap_distance: {type: real, min: 0, max: 1000000000, default: 3, doc: How far a point may lie from a waypoint.}
      starts: {type: map, of: vec3, max: 256, default: {}, doc: By team. Otherwise a team starts at its first spawn goal.}
      goals: {type: map, of: goal-setting, max: 256, default: {}}
      speed: {type: real, min: 0.001, max: 10000, default: 6, live: true, doc: "The limit, in metres a second."}
      sensing_radius: {type: real, min: 0, max: 1000000000, default: 15, live: true, doc: In metres.}
      max_neighbours: {type: int, min: 0, max: 64, default: 6, live: true, doc: The most that one percept lists.}
      health: {type: real, min: 0.001, max: 1000000, default: 100, doc: Of a new or revived soldier.}
      fatigue_per_s: {type: real, min: 0, max: 1000000, default: 1, live: true, doc: Health lost in a second.}
      fatigue_per_m: {type: real, min: 0, max: 1000000, default: 0.1, live: true, doc: Health lost in a metre.}
      spawn_radius: {type: real, min: 0, max: 1000000000, default: 9, live: true, doc: Soldiers appear this near.}
      review_s: {type: real, min: 0, max: 3600, default: 1, live: true, doc: From one look at the goals to the next.}
      auction_timeout_s: {type: real, min: 0, max: 3600, default: 0.5, live: true, doc: The longest wait for bids.}
      combat: {type: combat-settings, default: {}, live: true}
      care: {type: care-settings, default: {}, live: true}

  place:
    doc: A point on an edge. On a waypoint, both ends are that waypoint.
    fields:
      from: {type: int, min: 0}
      to: {type: int, min: 0}
      along: {type: real, min: 0, doc: Metres from the first end.}

  goal:
    doc: A goal as it stands. A cfp puts it up for auction, and an accept-proposal awards it.
    performatives: [cfp, accept-proposal]
    fields:
      name: name
      type: goal-type
      team: name
      priority: {type: int, min: 0, max: 1000000}
      target: {type: int, min: 0, doc: The waypoint that its owner must reach next.}
      destination: {type: int, min: 0, optional: true, doc: "Where the payload goes, while it is still to be fetched."}
      owner: {type: name, optional: true}
      patient: {type: name, optional: true, doc: Of a heal or revive goal.}
    example: {name: red-roam-1, type: roam, team: red, priority: 1, target: 40}

  goals:
    doc: Requested from the environment, which informs an agent of its team's goals, and the user of all.
    performatives: [request, inform]
    fields:
      goals: {type: list, of: goal, max: 256, default: []}
    example: {}

  neighbour:
    fields:
      name: name
      team: name
      position: vec3
      health: {type: real, min: 0}
      exposed: {type: bool, optional: true, doc: "True of an enemy that can be attacked now, and otherwise absent."}

  neighbourhood:
    doc: A soldier's percept.
    performatives: [inform]
    routine: true
    fields:
      place: place
      position: vec3
      health: {type: real, min: 0, doc: Zero when dead.}
      goal: {type: goal, optional: true, doc: The one that it owns.}
      neighbours: {type: list, of: neighbour, max: 64, doc: "Soldiers within the sensing radius, the nearest first."}
    example: {place: {from: 3, to: 4, along: 1.5}, position: [-22.5, 0, -30], health: 80, neighbours: []}

  move:
    doc: Walks the sender along a route for one tick. Only a refusal is answered.
    performatives: [request]
    routine: true
    fields:
      route: {type: list, of: {type: int, min: 0}, min: 1, max: 64, doc: Waypoints that edges join.}
      speed: {type: real, min: 0, optional: true, doc: In metres a second. Absent means the limit.}
    example: {route: [4, 5], speed: 6}

  attack:
    doc: Hurts an enemy within range and sight for one tick. Only a refusal is answered.
    performatives: [request]
    routine: true
    fields:
      target: name
    example: {target: blue-soldier-1}

  directions:
    doc: A shortest way from the sender to a waypoint, for a soldier that does not read the map itself.
    performatives: [query-ref, inform]
    fields:
      to: {type: int, min: 0}
      route: {type: list, of: {type: int, min: 0}, max: 64, default: [], doc: "Its first waypoints, fit for a move."}
      distance: {type: real, min: 0, default: 0, doc: Of the whole way.}
    example: {to: 40}

  bid:
    doc: The answer to a cfp from a soldier that would take the goal.
    performatives: [propose]
    fields:
      goal: name
      distance: {type: real, min: 0, doc: The length of the bidder's path to the goal's target.}
    example: {goal: red-roam-1, distance: 42}

  claim:
    doc: Asks the environment for a goal, in place of any that the sender owns. A cancel gives the goal up.
    performatives: [request, cancel, agree]
    fields:
      goal: name
    example: {goal: red-roam-1}

  casualties:
    doc: What a spawn learns when it asks the environment.
    performatives: [query-ref, inform]
    fields:
      dead: {type: list, of: name, max: 4096, default: [], doc: The soldiers that it could revive.}
      next_wave: {type: int, min: 0, default: 0, doc: The first tick at which it may.}
    example: {}

  revival:
    doc: One wave of a spawn. It starts the next period even if it names nobody.
    performatives: [request, agree]
    fields:
      soldiers: {type: list, of: name, max: 4096}
    example: {soldiers: [red-soldier-1]}
