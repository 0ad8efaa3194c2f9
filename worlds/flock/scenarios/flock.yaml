# A crowd on a floor without edges, where each walker has a bearing of its own. See worlds/flock/README.md.
version: 1
world: flock
seed: 1
tick_rate: 10

settings:
  area: 100
  utilisation: 0.15
  spread: 90
  speed: 1
  sight: 0.25
  vision: 180
  rules: crisp  # or fuzzy

  crisp: {turn: 45}

  fuzzy:
    distance:  # points [metres from rim to rim, degree of membership]
      near: [[0.05, 1], [0.25, 0]]
      far: [[0.05, 0], [0.25, 1]]
    angle:  # points [degrees to either side of the bearing, degree of membership]
      ahead: [[0, 1], [90, 0]]
      aside: [[0, 0], [90, 1]]
    view: {ahead: 0.25, aside: 0.05}
    rules:
      - {distance: near, angle: ahead, danger: 1, turn: 100}
      - {distance: near, angle: aside, danger: 0.5, turn: 10}
      - {distance: far, angle: ahead, danger: 0.4, turn: 30}
      - {distance: far, angle: aside, danger: 0, turn: 0}

agents:
  walker: {role: walker, fill: true}
