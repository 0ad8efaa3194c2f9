# G-Bots without gravity. The bots fly by their thrusters, and thin air slows the rocks. See worlds/g-bots/README.md.
version: 1
world: g-bots
seed: 1

settings:
  gravity: none
  air_resistance: 0.1
  recovery_radius: 36
  weights: ../networks/g-bots.weights

  materials:
    crust: {density: 2.5, elasticity: 0.4, static_friction: 0.9, kinetic_friction: 0.8, rolling_friction: 0.4}
    stone: {density: 2, elasticity: 0.5, static_friction: 0.8, kinetic_friction: 0.6, rolling_friction: 0.4}
    rubber: {density: 3, elasticity: 0.02, static_friction: 1.8, kinetic_friction: 1.5}

  bot: {material: rubber}

  planets:
    ember: {at: [-10, -4], radius: 4, material: crust, colour: 0x9c6248}
    moss: {at: [8, -9], radius: 3, material: crust, colour: 0x5b7f5e}
    slate: {at: [4, 10], radius: 3.5, material: crust, colour: 0x5f7194}

  rocks:
    rock: {count: 12, material: stone, look: {shape: square, scale: 0.9}}

agents:
  blue: {role: player}
  green: {role: player}
  red: {role: player}
  yellow: {role: player}
  referee: {role: referee}
