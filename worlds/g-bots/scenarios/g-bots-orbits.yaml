# G-Bots with three planets that circle a fourth. See worlds/g-bots/README.md.
version: 1
world: g-bots
seed: 1

settings:
  hits_to_eject: 3
  time_limit_s: 300
  weights: ../networks/g-bots.weights

  materials:
    crust: {density: 2.5, elasticity: 0.4, static_friction: 0.9, kinetic_friction: 0.8, rolling_friction: 0.4}
    stone: {density: 2, elasticity: 0.5, static_friction: 0.8, kinetic_friction: 0.6, rolling_friction: 0.4}
    rubber: {density: 3, elasticity: 0.02, static_friction: 1.8, kinetic_friction: 1.5}

  bot: {material: rubber}

  planets:
    ember: {at: [0, 0], radius: 6, mass: 290, material: crust, colour: 0x9c6248}
    moss: {at: [20, 0], radius: 5, mass: 175, material: crust, colour: 0x5b7f5e, orbit: {period_s: 80}}
    slate: {at: [-11, 19], radius: 6.5, mass: 320, material: crust, colour: 0x5f7194, orbit: {period_s: 80}}
    dune: {at: [-10, -17], radius: 4.5, mass: 130, material: crust, colour: 0xa8935f, orbit: {period_s: 80}}

  rocks:
    rock: {count: 12, material: stone, look: {shape: square, scale: 0.9}}

agents:
  blue: {role: player}
  green: {role: player}
  red: {role: player}
  yellow: {role: player}
  referee: {role: referee}
