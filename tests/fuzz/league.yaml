version: 1
title: Every key
scenario: skirmish.yaml
sides: [red-runner, blue-runner]
seed: -3
seeds: 2
ticks: 100
in_process: true
set: {radio.loss: 0.1, radio: {delay_ticks: 1}}
budget: {cpu_s: 1.5, memory_mb: 200, wall_s: 30}
entrants:
  ann: {command: [python3, player.py, 007]}
  "../Zoë O'Brien": {folder: zoe, command: [./player], settings: {depth: [1, 2]}}
  1234: {}
