# Emotions fade, and only red catches those of other players. See worlds/ball-game/README.md.
version: 1
world: ball-game
seed: 1

settings:
  team_size: 6
  duration_s: 180
  bands: {near: 2.5, mid_near: 8, middle: 12, mid_far: 16, far: 24}
  tackle: {closest: 0.8, farthest: 0.4}
  throw: {closest: 0.85, farthest: 0.5}
  pickup: {closest: 0.8, farthest: 0.3}
  rules:
    <<: !include ../rules/contagion.yaml
    # A player shows an emotion when it crosses a threshold. Without decay, joy and pride seldom do.
    emotions: &fading
      joy:          {upper: 0.3, lower: -0.3, decay: 0.2}
      pride:        {upper: 0.3, lower: -0.3, decay: 0.2}
      appreciation: {upper: 0.3, lower: -0.3, decay: 0}
  team_rules:
    blue:
      <<: !include ../rules/paper.yaml
      emotions: *fading

agents:
  red: {role: player, team: red, fill: true}
  blue: {role: player, team: blue, fill: true}
  referee: {role: referee}
