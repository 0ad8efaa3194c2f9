# The rules of the ball game, after the tables in chapter 4 of Hay Yong Joo (1995) and numbered in their order.
# worlds/ball-game/README.md explains each key.
version: 1

emotions:
  joy:          {upper: 0.3, lower: -0.3, decay: 0}
  pride:        {upper: 0.3, lower: -0.3, decay: 0}
  appreciation: {upper: 0.3, lower: -0.3, decay: 0}

# U multiplies a rule's strength by this above the upper threshold, and divides it below the lower. D does the inverse.
link_factor: 2

definitions:
  behind: ball_to_goal < to_goal
  ahead: ball_to_goal >= to_goal

reactive:
  defensive_1:  {mode: defending, action: tackle,  strength: 1, links: {joy: U, pride: U, appreciation: D},
                 when: to_ball <= near}
  defensive_2:  {mode: defending, action: chase,   strength: 1, links: {joy: D, pride: U, appreciation: D},
                 when: to_ball <= near && behind}
  defensive_3:  {mode: defending, action: nothing, strength: 1, links: {joy: D, pride: D, appreciation: D},
                 when: to_ball <= near && ahead}
  defensive_4:  {mode: defending, action: chase,   strength: 1, links: {joy: U, pride: U, appreciation: D},
                 when: to_ball > near && to_ball <= middle}
  defensive_5:  {mode: defending, action: retreat, strength: 1, links: {joy: D, pride: D},
                 when: to_ball > near && to_ball <= middle}
  defensive_6:  {mode: defending, action: retreat, strength: 1, links: {joy: D, pride: D, appreciation: U},
                 when: behind && to_ball > middle && ball_to_goal <= middle}
  defensive_7:  {mode: defending, action: chase,   strength: 1, links: {joy: U, pride: U, appreciation: D},
                 when: behind && to_ball > middle && ball_to_goal <= middle}
  defensive_8:  {mode: defending, action: chase,   strength: 1,
                 when: to_ball > far}

  offensive_1:  {mode: attacking, action: run,     strength: 1, links: {pride: D, appreciation: D},
                 when: behind && ball_to_goal > mid_near}
  offensive_2:  {mode: attacking, action: run,     strength: 1, links: {joy: D, pride: D},
                 when: behind && ball_to_goal <= mid_near}
  offensive_3:  {mode: attacking, action: run,     strength: 1, links: {pride: U, appreciation: D},
                 when: ahead && ball_to_goal > mid_near}
  offensive_4:  {mode: attacking, action: run,     strength: 1, links: {pride: U},
                 when: ahead && ball_to_goal <= mid_near}
  offensive_5:  {mode: attacking, action: nothing, strength: 1, links: {joy: U, pride: U},
                 when: behind && ball_to_goal <= mid_near}
  offensive_6:  {mode: attacking, action: nothing, strength: 1, links: {pride: U, appreciation: U},
                 when: behind && ball_to_goal > mid_near}
  offensive_7:  {mode: attacking, action: nothing, strength: 1, links: {pride: D, appreciation: U},
                 when: ahead && ball_to_goal > mid_near}
  offensive_8:  {mode: attacking, action: nothing, strength: 1, links: {pride: D},
                 when: ahead && ball_to_goal <= mid_near}
  offensive_9:  {mode: carrying,  action: throw,   strength: 1, links: {joy: D, pride: U},
                 when: to_opponent <= near && to_teammate <= mid_far && to_goal <= mid_near}
  offensive_10: {mode: carrying,  action: throw,   strength: 1, links: {pride: U},
                 when: to_opponent <= near && to_teammate <= mid_far && to_goal > mid_near}
  offensive_11: {mode: carrying,  action: run,     strength: 1, links: {joy: U, pride: D, appreciation: D},
                 when: to_opponent <= near && to_teammate <= mid_far && to_goal <= mid_near}
  offensive_12: {mode: carrying,  action: run,     strength: 1, links: {pride: D, appreciation: D},
                 when: to_opponent <= near && to_teammate <= mid_far && to_goal > mid_near}
  offensive_13: {mode: carrying,  action: run,     strength: 1,
                 when: to_opponent > near && to_teammate > mid_far}
  offensive_14: {mode: carrying,  action: run,     strength: 1, links: {joy: U, pride: D},
                 when: to_opponent > near && to_teammate <= mid_far}
  offensive_15: {mode: carrying,  action: throw,   strength: 1, links: {joy: D, pride: U},
                 when: to_opponent > near && to_teammate <= mid_far}
  offensive_16: {mode: attacking, action: support, strength: 1, links: {pride: D},
                 when: to_ball >= middle}
  offensive_17: {mode: attacking, action: nothing, strength: 1, links: {pride: U},
                 when: to_ball >= middle}

  neutral_1:    {mode: fallen,    action: get_up,   strength: 1}
  neutral_2:    {mode: free,      action: get_ball, strength: 1, when: to_ball <= near}

  # Ours, for the states that the paper leaves without a rule.
  added_go_to_ball: {mode: free,      action: go_to_ball, strength: 1, when: to_ball > near}
  added_chase:      {mode: defending, action: chase,      strength: 1, fallback: true}
  added_run:        {mode: carrying,  action: run,        strength: 1, fallback: true}

emotion_rules:
  emotion_1: {event: throw_succeeded,  own: {joy: 0.2},  teammates: {joy: 0.1, pride: 0.1}}
  emotion_2: {event: throw_failed,     own: {joy: -0.2}, teammates: {joy: -0.1, pride: -0.1}}
  emotion_3: {event: tackle_succeeded, own: {joy: 0.2},  teammates: {joy: 0.1, pride: 0.1}}
  emotion_4: {event: tackle_failed,    own: {joy: -0.2}, teammates: {joy: -0.1, pride: -0.1}}
  emotion_5: {event: goal,             own:       {joy: 0.2, pride: 0.2, appreciation: 0.2},
                                       teammates: {joy: 0.1, pride: 0.1, appreciation: 0.1},
                                       opponents: {joy: -0.1, pride: -0.1, appreciation: -0.1}}
  emotion_6: {event: pickup_succeeded, own: {joy: 0.2},  teammates: {joy: 0.1, pride: 0.1}}
  emotion_7: {event: pickup_failed,    own: {joy: -0.2}, teammates: {joy: -0.1, pride: -0.1}}
  emotion_8: {event: escaped,          own: {joy: 0.2, appreciation: 0.2}}
  emotion_9: {event: brought_down,     own: {joy: -0.2, appreciation: -0.2}}
