# Each cell has one child at the age of 2 and dies at the age of 3. So six are born every second tick, and as many die.
# The plug-ins random.so and random-by-role.so, beside the world's own, take the agents one at a time.
version: 1
world: colony
seed: 1

agents:
  lone: {role: cell, count: 2}
  red: {role: spore, team: red, count: 4, per_process: 3}
