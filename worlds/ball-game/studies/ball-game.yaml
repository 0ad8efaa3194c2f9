# Does a team play better when its emotions sway its choices? See worlds/ball-game/README.md.
# Each seed is played twice: emotional red against unemotional blue, and the other way about.
version: 1
title: An emotional team against an unemotional one
scenario: ball-game
seed: 1
ticks: 20000 # the referee ends a match long before this
in_process: true
set: {agents.red.per_process: all, agents.blue.per_process: all}

replications: 100

factors:
  emotional: {path: settings.emotional, levels: [blue, red]}

metrics: [teams.red.goals, teams.blue.goals, teams.red.throws, teams.red.tackles, teams.red.possession]
