# Two teams in Python against the shipped one, in short matches. See docs/tournaments.md.
version: 1
title: A small league of the ball game
scenario: ball-game
sides: [red, blue]
seeds: 1
in_process: true

set:
  settings.team_size: 3
  settings.duration_s: 30
  agents.red.per_process: all
  agents.blue.per_process: all

entrants:
  runner: {folder: ball-game/runner, command: [python3, player.py]}
  passer: {folder: ball-game/passer, command: [python3, player.py]}
  shipped: {}
