# What the world of G-Bots shares with its players and its referee. See worlds/g-bots/README.md.
version: 1
c_prefix: gbots_

enums:
  gravity-law: [inverse-square, uniform, none]
  figure: [round, square, diamond]
  player-kind: [fsm, random, human, idle]
  aim-method: [straight, simulate, neural]
  rock-status: [loose, held, thrown]

concepts:
  material:
    doc: Where two materials meet, each coefficient is the geometric mean of theirs.
    fields:
      density: {type: real, min: 0.001, max: 1000, doc: Mass to the square metre.}
      elasticity: {type: real, min: 0, max: 1, default: 0.5}
      static_friction: {type: real, min: 0, max: 10, default: 0.8}
      kinetic_friction: {type: real, min: 0, max: 10, default: 0.6}
      rolling_friction: {type: real, min: 0, max: 10, default: 0.3}

  appearance:
    doc: How a body is drawn. To the physics it is a circle all the same.
    fields:
      shape: {type: figure, default: round}
      scale: {type: real, min: 0.1, max: 10, default: 1}
      colour: &colour {type: int, min: 0, max: 16777215, optional: true}

  orbit:
    doc: A circle that a planet follows at a steady speed, whatever pulls or strikes it.
    fields:
      around: {type: vec2, default: [0, 0]}
      period_s: {type: real, min: 1, max: 1000000}
      clockwise: {type: bool, default: false}

  planet-settings:
    fields:
      at: vec2
      radius: {type: real, min: 0.1, max: 10000}
      material: name
      mass: {type: real, min: 0.001, max: 1.0e+10, optional: true, doc: In place of what its material gives.}
      orbit: {type: orbit, optional: true, doc: Absent means that it is fixed.}
      colour: *colour

  rock-settings:
    fields:
      count: {type: int, min: 0, max: 64, optional: true, doc: Makes NAME-1 to NAME-count.}
      radius: {type: real, min: 0.05, max: 100, default: 0.3}
      material: name
      at: &start {type: vec2, optional: true, doc: Absent means a place that the seed chooses.}
      velocity: {type: vec2, default: [0, 0]}
      look: {type: appearance, default: {}}

  chassis:
    doc: What every bot is made of, and can do.
    fields:
      radius: {type: real, min: 0.05, max: 100, default: 0.7}
      material: name
      drive_speed: {type: real, min: 0.1, max: 100, default: 3.5}
      thrust: {type: real, min: 0, max: 100, default: 3, doc: The acceleration from one thruster.}
      launch_speed: {type: real, min: 0.1, max: 1000, default: 14}
      throw_speed: {type: real, min: 0.1, max: 1000, default: 16, live: true}
      charge_s: {type: real, min: 0.01, max: 60, default: 1}
      reach: {type: real, min: 0.01, max: 100, default: 0.5, doc: The widest gap across which it picks up a rock.}
      catch_speed: {type: real, min: 0.1, max: 1000, default: 5, doc: A rock that passes faster slips away.}
      look: {type: appearance, default: {}}

  settings:
    fields:
      gravity: {type: gravity-law, default: inverse-square, live: true}
      gravitational_constant: {type: real, min: 0.001, max: 1000, default: 1, live: true, doc: Scales each planet's pull.}
      uniform_gravity: {type: vec2, default: [0, -8], live: true, doc: The acceleration when gravity is uniform.}
      air_resistance: {type: real, min: 0, max: 10, default: 0, live: true, doc: The deceleration for each m/s.}
      recovery_radius: {type: real, min: 1, max: 10000, default: 50, doc: From the origin.}
      hits_to_eject: {type: int, min: 1, max: 1000000, default: 3, live: true}
      time_limit_s: {type: real, min: 0, max: 1.0e+9, default: 300, live: true}
      materials: {type: map, of: material, max: 64}
      planets: {type: map, of: planet-settings, max: 16, default: {}}
      rocks: {type: map, of: rock-settings, max: 64, default: {}}
      bot: chassis
      weights: {type: file, optional: true, doc: The networks of players whose aim is neural.}

  player-settings:
    fields:
      kind: {type: player-kind, default: fsm, live: true}
      aim: {type: aim-method, default: simulate, live: true, doc: How an fsm aims and predicts.}
      evade: {type: bool, default: true, live: true, doc: Whether an fsm gets out of a rock's way.}
      at: *start

  steering:
    doc: >-
      The positions of a bot's controls, which hold until the next. A player asks the environment, and a person asks
      a human player. A button is down above 0.5.
    performatives: [request, agree]
    routine: true
    fields:
      drive: {type: real, min: -1, max: 1, default: 0, doc: To the bot's right.}
      thrust_right: &lever {type: real, min: -1, max: 1, default: 0}
      thrust_up: *lever
      turn: {type: real, min: -1, max: 1, default: 0, doc: Swings the arm anticlockwise.}
      aim_deg: {type: real, min: -360, max: 360, optional: true, doc: "Points the arm, anticlockwise from the x axis."}
      launch: &charger {type: real, min: 0, max: 1, default: 0, doc: "A button that charges, and fires when let go."}
      throw: *charger
      power: {type: real, min: 0, max: 1, default: 1, doc: The most of a full charge that is fired.}
      pick_up: {type: real, min: 0, max: 1, default: 0, doc: A button.}
    example: {drive: 1, throw: 1, aim_deg: 45}

  bot:
    fields:
      name: name
      at: vec2
      velocity: vec2
      up: {type: vec2, doc: Of length 1.}
      aim_deg: real
      grounded: bool
      holding: bool
      launch_charge: real
      throw_charge: real
      ejected: bool

  rock:
    fields:
      at: vec2
      velocity: vec2
      spin: {type: real, doc: "In radians a second, anticlockwise."}
      radius: real
      status: {type: rock-status, doc: Only a thrown rock can score a hit.}
      bot: {type: name, optional: true, doc: Who holds it or threw it.}

  planet:
    fields:
      at: vec2
      velocity: vec2

  sky:
    doc: The percept. It has all that moves, always in the same order. The rest is in the settings.
    performatives: [inform]
    routine: true
    fields:
      bots: {type: list, of: bot, default: []}
      rocks: {type: list, of: rock, default: []}
      planets: {type: map, of: planet, default: {}, doc: Those that have an orbit.}

  hit:
    doc: The environment tells the referee of each one.
    performatives: [inform]
    fields:
      thrower: name
      victim: name
    example: {thrower: red, victim: blue}

  ejection:
    doc: The referee asks the environment to take a bot out of the game.
    performatives: [request, agree]
    fields:
      bot: name
    example: {bot: blue}

  standing:
    fields:
      hits_taken: {type: int, min: 0, max: 1.0e+15}
      ejected: bool

  standings:
    doc: The environment tells anybody who asks, and the referee when it returns or a setting changes.
    performatives: [query-ref, inform]
    fields:
      ticks_played: {type: int, min: 0, max: 1.0e+15, default: 0}
      bots: {type: map, of: standing, default: {}}

  standstill:
    doc: The environment tells the referee that play waits for people. The next standings say that it goes on.
    performatives: [inform]
    fields:
      awaited: {type: list, of: name, default: [], doc: The bots whose people are not ready.}
    example: {awaited: [red]}

  result:
    doc: The referee's word that ends the game.
    performatives: [inform]
    fields:
      winner: {type: name, optional: true, doc: Absent means a draw.}
    example: {winner: red}
