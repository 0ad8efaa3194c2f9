# What the ball game adds to the `muster` command.
version: 1
formats: {rules: 1}
