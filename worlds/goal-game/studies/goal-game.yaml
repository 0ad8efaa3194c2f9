# How much of a team's work survives a poor radio, and do more soldiers make up for it? See docs/studies.md.
version: 1
title: The goal game over a lossy radio
scenario: goal-game
seed: 1
ticks: 3000
in_process: true

design: factorial
replications: 3

factors:
  loss: {path: radio.loss, range: [0, 0.6], steps: 4}
  soldiers: {path: [agents.red-soldier.count, agents.blue-soldier.count], levels: [2, 4, 6]}

metrics: [deliveries, roams, auctions]
