# G-Bots under uniform gravity. The ground is a planet so large that it seems flat. See worlds/g-bots/README.md.
version: 1
world: g-bots
seed: 1

settings:
  gravity: uniform
  air_resistance: 0.05
  recovery_radius: 36
  weights: ../networks/g-bots.weights

  materials:
    crust: {density: 2.5, elasticity: 0.4, static_friction: 0.9, kinetic_friction: 0.8, rolling_friction: 0.4}
    stone: {density: 2, elasticity: 0.5, static_friction: 0.8, kinetic_friction: 0.6, rolling_friction: 0.4}
    rubber: {density: 3, elasticity: 0.02, static_friction: 1.8, kinetic_friction: 1.5}

  bot: {material: rubber}

  planets:
    ground: {at: [0, -1008], radius: 1000, material: crust, colour: 0x5b7f5e}

  rocks:
    rock: {count: 10, material: stone, look: {shape: square, scale: 0.9}}
    boulder: {count: 2, radius: 1.2, material: stone, look: {colour: 0x5f7194}}

agents:
  blue: {role: player}
  green: {role: player}
  red: {role: player}
  yellow: {role: player}
  referee: {role: referee}
