version: 1
world: empty
ontologies: [greetings.yaml]
agents:
  "my-project":
    role: "my-project"
    count: 3
    command: [python3, agent.py]
    settings: {every: 10}
