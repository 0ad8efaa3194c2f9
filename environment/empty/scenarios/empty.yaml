# No world and no agents. Bring your own with `--set agents.NAME=...` or `muster add`.
version: 1
world: empty
agents: {}
