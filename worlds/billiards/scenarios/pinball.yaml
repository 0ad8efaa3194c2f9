# The world of billiards as a pinball machine, made only by other definitions. The players take one stroke each in
# turn. Bumpers score, the red doubles the score, and a cue ball that drops scores nothing.
version: 1
world: billiards
seed: 1

settings:
  table:
    length: 2.4
    width: 1.2
    ball_diameter: 0.0525
    pocket_width: 0.16
    baulk_line: 0.4
    d_radius: 0.25
    friction: 0.6
    stop_speed: 0.05
    max_speed: 8
    ball_restitution: 0.95
    cushion_restitution: 0.9
    bumper_restitution: 1
    bumper_radius: 0.09
    gap: width / 4

  bumpers:
    front: [length * 0.45, 0, bumper_radius]
    left: [length * 0.6, gap, bumper_radius]
    right: [length * 0.6, -gap, bumper_radius]
    middle: [length * 0.72, 0, bumper_radius * 1.5]
    back_left: [length * 0.85, gap, bumper_radius]
    back_right: [length * 0.85, -gap, bumper_radius]

  spots:
    white_spot: [baulk_line, -d_radius / 2]
    plunger: [baulk_line, 0]
    yellow_spot: [baulk_line, d_radius / 2]
    red_spot: [length * 0.92, 0]
  spare_spots: [white_spot, yellow_spot, plunger]

  balls:
    white: {at: white_spot, colour: "0xdfe3e8"}
    yellow: {at: yellow_spot, colour: "0xf2c516"}
    red: {at: red_spot, colour: "0xc81e1e"}

  scoring:
    strokes_each: 5
    bumper_points: 10
    cannon: hit_red && hit_opponent
    miss: bumpers == 0
    points: "cue_potted ? 0 : bumpers * bumper_points * (1 + hit_red)"

  protocol:
    score_white: stopped && cue == white -> white_total = white_total + points
    score_yellow: stopped && cue == yellow -> yellow_total = yellow_total + points
    note_best: stopped && points > best_break -> best_break = points
    spot_red: stopped && red_potted -> respot(red, red_spot)
    change_turn: stopped -> turn = opponent; respot_in_hand(opponent, plunger)
    finish: stopped && strokes >= 2 * strokes_each -> end_game()

agents:
  white: {role: player, settings: {kind: planner}}
  yellow: {role: player, settings: {kind: planner}}
  referee: {role: referee}
