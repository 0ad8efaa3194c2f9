# The paper's rules, and ours for emotions that spread: a teammate's are catching, and an opponent's have the opposite
# effect.
<<: !include paper.yaml

contagion:
  shared_joy:          {source: teammate, emotion: joy,          range: middle,   weight: 0.1}
  shared_pride:        {source: teammate, emotion: pride,        range: middle,   weight: 0.1}
  shared_appreciation: {source: teammate, emotion: appreciation, range: mid_near, weight: 0.1}
  resented_joy:        {source: opponent, emotion: joy,          range: middle,   weight: -0.1}
  daunting_pride:      {source: opponent, emotion: pride,        range: middle,   weight: -0.1}
