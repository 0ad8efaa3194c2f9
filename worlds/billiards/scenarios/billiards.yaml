# English billiards. The table, the scoring and the referee's protocol are all definitions, which `muster set` can
# change while the balls roll. See worlds/billiards/README.md.
version: 1
world: billiards
seed: 1

settings:
  rules: paper

  table:
    length: 3.569
    width: 1.778
    ball_diameter: 0.0525
    pocket_width: 0.085
    baulk_line: 0.737
    d_radius: 0.292
    friction: 0.5
    stop_speed: 0.02
    max_speed: 6
    ball_restitution: 0.95
    cushion_restitution: 0.8
    bumper_restitution: 1

  spots:
    white_spot: [baulk_line, -d_radius / 2]
    brown_spot: [baulk_line, 0]
    yellow_spot: [baulk_line, d_radius / 2]
    centre_spot: [length / 2, 0]
    pyramid_spot: [length * 3 / 4, 0]
    red_spot: [length - 0.324, 0]
  spare_spots: [pyramid_spot, centre_spot, brown_spot]

  balls:
    white: {at: white_spot, colour: "0xf7f4ea"}
    yellow: {at: yellow_spot, colour: "0xf2c516"}
    red: {at: red_spot, colour: "0xc81e1e"}

  variables: [potless_run, cannon_run, hazard_run]

  scoring:
    target_score: 50
    stroke_limit: 200
    cannon_points: 2
    red_points: 3
    opponent_points: 2
    miss_points: -1
    miss_in_off_points: -3
    foul_points: 2
    potless_limit: 10
    cannon_limit: 75
    hazard_limit: 15

    cannon: hit_red && hit_opponent
    miss: "!hit_red && !hit_opponent"
    red_first: hit_red && (!hit_opponent || red_time < opponent_time)
    in_off: cue_potted && !miss
    pot: red_potted || opponent_potted
    hazard: pot || in_off
    pot_points: red_potted * red_points + opponent_potted * opponent_points
    in_off_points: "in_off * (red_first ? red_points : opponent_points)"
    gain: cannon * cannon_points + pot_points + in_off_points
    loss: "miss * (cue_potted ? miss_in_off_points : miss_points)"

    potless_in_row: "gain > 0 && !pot ? potless_run + 1 : 0"
    cannons_in_row: "cannon && !hazard ? cannon_run + 1 : 0"
    hazards_in_row: "hazard && !cannon ? hazard_run + 1 : 0"
    foul: modern && (miss || cannons_in_row > cannon_limit || hazards_in_row > hazard_limit)
    too_long: "!modern && potless_in_row > potless_limit"

    points: "foul ? 0 : gain + loss"
    new_break: break + points
    own_total: "(cue == white ? white_total : yellow_total) + new_break"
    other_total: "(cue == white ? yellow_total : white_total) + foul * foul_points"
    game_over: stopped && (max(own_total, other_total) >= target_score || strokes >= stroke_limit)
    turn_over: stopped && (points <= 0 || too_long || game_over)
    goes_on: stopped && !turn_over

  protocol:
    note_best: stopped && new_break > best_break -> best_break = new_break
    go_on: >-
      goes_on -> break = new_break;
      potless_run = potless_in_row; cannon_run = cannons_in_row; hazard_run = hazards_in_row
    bank_white: turn_over && cue == white -> white_total = own_total; yellow_total = other_total
    bank_yellow: turn_over && cue == yellow -> yellow_total = own_total; white_total = other_total
    change_turn: turn_over -> turn = opponent; break = 0; potless_run = 0; cannon_run = 0; hazard_run = 0
    spot_red: stopped && red_potted -> respot(red, red_spot)
    hand_cue: goes_on && cue_potted -> respot_in_hand(cue, brown_spot)
    spot_cue: turn_over && cue_potted -> respot(cue, white_spot)
    hand_opponent: turn_over && opponent_down -> respot_in_hand(opponent, brown_spot)
    finish: game_over -> end_game()

agents:
  white: {role: player, settings: {kind: planner}}
  yellow: {role: player, settings: {kind: planner}}
  referee: {role: referee}
