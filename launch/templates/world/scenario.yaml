version: 1
world: "my-project"
plugin: build/world.so
settings: {radius: 10, speed: 4}
agents:
  red: {role: forager, team: red}
  blue: {role: forager, team: blue}
