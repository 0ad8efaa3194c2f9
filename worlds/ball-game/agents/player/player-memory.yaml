# What a player keeps from turn to turn, as `muster inspect` shows it.
version: 1
c_prefix: player_

concepts:
  choice:
    fields:
      mode: play-mode
      matching: {type: map, of: real, doc: "The rules that matched, with their strengths."}
      fired: {type: name, optional: true}
      when: {type: string, optional: true, doc: That rule's condition.}
      strengthened_by: {type: list, of: string, optional: true, doc: 'The emotions that did so then, as in "high pride".'}
      weakened_by: {type: list, of: string, optional: true}
      action: action

  memory:
    fields:
      emotions: {type: map, of: real}
      shown: {type: map, of: int, doc: "By emotion, as the others last saw it: 1 high, -1 low, 0 neither."}
      felt_at: {type: int, doc: The tick up to which the emotions have decayed.}
      at: {type: vec2, doc: Where it was at its last choice.}
      intention: {type: choice, optional: true}
      news: {type: bool, optional: true, doc: "Within a turn: the environment has yet to hear of a change of emotion."}
