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

# The scenario has all five contagion rules, and a weight of 0 turns one off.
factors:
  catches:
    levels:
      - label: neither
        set:
          <<: &not_from_teammates
            settings.rules.contagion.shared_joy.weight: 0
            settings.rules.contagion.shared_pride.weight: 0
            settings.rules.contagion.shared_appreciation.weight: 0
          settings.rules.contagion.resented_joy.weight: 0
          settings.rules.contagion.daunting_pride.weight: 0
      - label: teammates
        set:
          settings.rules.contagion.resented_joy.weight: 0
          settings.rules.contagion.daunting_pride.weight: 0
      - {label: opponents, set: *not_from_teammates}
      - {label: both}

metrics:
  - teams.red.lead
  - teams.red.possession
  - teams.red.throws
  - teams.red.tackles
  - teams.red.mean_emotions.joy
  - teams.red.mean_emotions.pride
