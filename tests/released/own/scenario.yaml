version: 1
world: empty
ontologies: [notes.yaml]
radio: {delay_ticks: 2, jitter_ticks: 2}
agents:
  ann: {role: talker, command: [python3, agent.py]}
  bob: {role: talker, command: [python3, agent.py]}
events:
  - {tick: 30, restart: bob}
