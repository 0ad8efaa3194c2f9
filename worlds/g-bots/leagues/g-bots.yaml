# Duels between the three ways to aim: 200 for each pair. See worlds/g-bots/README.md.
version: 1
title: The aims of G-Bots
scenario: g-bots
sides: [red, blue]
seed: 100001     # The players were tuned on seeds below 1,000.
seeds: 100
in_process: true

set:
  agents.green.count: 0
  agents.yellow.count: 0

entrants:
  straight: {settings: {aim: straight}}
  simulate: {settings: {aim: simulate}}
  neural: {settings: {aim: neural}}
