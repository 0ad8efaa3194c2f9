# Two runners in one process, with no task. It starts fast, which suits the tests of studies.
version: 1
world: testbed
seed: 1

agents:
  runner: {role: runner, team: red, count: 2, per_process: all}
