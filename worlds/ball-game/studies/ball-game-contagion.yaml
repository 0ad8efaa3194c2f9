# Does a team play differently when it catches other players' emotions? See worlds/ball-game/README.md.
# Both teams feel and show emotions, but only red catches them: from its teammates, its opponents, both or neither.
version: 1
title: A team that catches emotions against one that does not
scenario: ball-game-red-contagion
seed: 1
ticks: 20000 # the referee ends a match long before this
in_process: true
set: {agents.red.per_process: all, agents.blue.per_process: all}

replications: 300

factors:
  teammates:
    path:
      - settings.rules.contagion.shared_joy.weight
      - settings.rules.contagion.shared_pride.weight
      - settings.rules.contagion.shared_appreciation.weight
    levels: [0, 0.1]
  opponents:
    path:
      - settings.rules.contagion.resented_joy.weight
      - settings.rules.contagion.daunting_pride.weight
    levels: [0, -0.1]

metrics:
  - teams.red.lead
  - teams.red.possession
  - teams.red.throws
  - teams.red.tackles
  - teams.red.mean_emotions.joy
  - teams.red.mean_emotions.pride
